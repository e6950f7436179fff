-- Times are Unix milliseconds, amounts are minor units, VAT rates are hundredths of a percent.

-- +goose Up
pragma application_id = 0x53454d4c; -- "SEML"

create table settings (
    only_row     integer primary key check (only_row = 1),
    document     text    not null, -- JSON; what it lacks has its default
    address      text    not null,
    seen_at      integer not null default 0, -- when a server last ran, to the hour
    restored_at  integer not null default 0, -- of the last restore; set in every backup
    waits_since  integer not null default 0, -- the first restore after which the owner has not resumed
    unwiped      integer not null default 0, -- what was erased may still be in old pages
    last_indexed integer not null default 0  -- the newest order in order_words and order_hours
) strict;

insert into settings (only_row, document, address) values (1, '{}', 'http://127.0.0.1:8080');

create table shipping_methods (
    number   integer primary key,
    code     text    not null unique,
    document text    not null -- JSON
) strict;

create table coupons (
    number    integer primary key,
    code      text    not null unique,
    amount    integer not null check (amount >= 0),
    percent   integer not null check (percent between 0 and 10000),
    minimum   integer not null,
    starts_at integer not null,
    ends_at   integer not null,
    max_uses  integer not null, -- 0 is no limit
    uses      integer not null default 0 check (uses >= 0)
) strict;

-- The limit may be lowered below the uses, so a check constraint would not do.
-- +goose StatementBegin
create trigger coupon_limit before update of uses on coupons when new.uses > old.uses and new.max_uses between 1 and old.uses
begin
    select raise(abort, 'the coupon is used up');
end;
-- +goose StatementEnd

-- The legal pages that the owner has written.
create table pages (
    name     text not null,
    language text not null,
    text     text not null,
    primary key (name, language)
) strict;

-- Each text of the terms that an order has accepted.
create table terms (
    version text primary key,
    text    text not null
) strict;

create table clients (
    id         text    primary key,
    name       text    not null,
    rights     text    not null,
    token_hash blob    unique, -- null once revoked
    created_at integer not null
) strict, without rowid;

create table users (
    id            text    primary key,
    email         text    not null unique,
    password_hash text    not null, -- empty until a set-up link is used
    totp_secret   text    not null default '',
    totp_step     integer not null default 0, -- that of the last code used
    created_at    integer not null
) strict, without rowid;

create table set_up_links (
    token_hash blob    primary key,
    user_id    text    references users on delete cascade, -- null makes the first user
    expires_at integer not null
) strict, without rowid;

create table sign_ins (
    token_hash blob    primary key,
    id         text    not null,
    user_id    text    not null references users on delete cascade,
    browser    text    not null,
    created_at integer not null,
    expires_at integer not null
) strict, without rowid;

create table keys (
    id          integer primary key,
    scope       text    not null,
    key         text    not null,
    fingerprint blob    not null,
    state       text    not null check (state = 'in_progress' or state = 'completed' or state = 'failed'),
    holder      text,
    lease_until integer,
    status      integer,
    answer      blob,
    order_id    text,
    placed      integer not null default false, -- it made that order, which therefore names it
    refusal     text    not null default '',
    blocked     integer not null default false, -- a unique rule found its effect there already
    actor_kind  text    not null,
    actor_name  text    not null,
    request     text    not null,
    repeats     integer not null default 0,
    created_at  integer not null,
    expires_at  integer not null,
    unique (key, scope),
    check ((state = 'in_progress') = (holder is not null)),
    check ((state = 'in_progress') = (lease_until is not null)),
    check ((state = 'in_progress') = (status is null))
) strict;

create index keys_by_expiry on keys (expires_at);
create index keys_by_lease on keys (lease_until) where lease_until is not null;
create index keys_of_sources on keys (scope) where actor_kind = 'source';
create index keys_by_order on keys (order_id) where order_id is not null and not placed;

-- A key's first repeats. Rows past its count are left from before it expired.
create table repeats (
    key_id     integer not null references keys on delete cascade,
    position   integer not null,
    verdict    text    not null,
    status     integer not null,
    created_at integer not null,
    primary key (key_id, position)
) strict, without rowid;

create table hourly_counts (
    hour               integer primary key, -- its first moment
    orders             integer not null default 0,
    takings            integer not null default 0,
    retries            integer not null default 0,
    duplicates_blocked integer not null default 0,
    most_stuck         integer not null default 0
) strict;

create table products (
    id          integer primary key,
    slug        text    not null unique,
    name        text    not null,
    description text    not null,
    vat_rate    integer not null check (vat_rate between 0 and 9999),
    published   integer not null
) strict;

create index products_by_rate on products (vat_rate);

-- Its rowid is the product's.
create virtual table product_words using fts5 (
    words, content = '', contentless_delete = 1, detail = none, prefix = '1 2 3 4 5 6 7 8', tokenize = 'unicode61 remove_diacritics 2');

create table categories (
    id     integer primary key,
    slug   text    not null unique,
    name   text    not null,
    folded text    not null unique
) strict;

create table product_categories (
    category_id integer not null references categories on delete cascade,
    product_id  integer not null references products on delete cascade,
    primary key (category_id, product_id)
) strict, without rowid;

create index categories_by_product on product_categories (product_id);

create table photos (
    id         text    primary key,
    product_id integer references products on delete cascade, -- null is the logo
    position   integer not null,
    media_type text    not null,
    small      blob    not null,
    large      blob    not null
) strict;

create index photos_by_product on photos (product_id, position, id);

-- A link stays after it was fetched, so that a second import does not list it again.
create table photo_links (
    number     integer primary key,
    product_id integer not null references products on delete cascade,
    url        text    not null,
    state      text    not null,
    failure    text    not null default '',
    unique (product_id, url)
) strict;

create index photo_links_by_state on photo_links (state);

-- A variant that is taken out of its product keeps its row, as its stock movements refer to it.
create table variants (
    sku         text    primary key,
    product_id  integer references products on delete set null,
    position    integer not null,
    price       integer not null check (price >= 0),
    sale        text,                       -- JSON
    prior_price integer not null default 0,
    stock       integer check (stock >= 0), -- null is untracked
    counted_at  integer,                    -- Unix microseconds: the time of the last count that a source sent
    weight      integer not null,           -- grams
    barcode     text    not null,
    options     text    not null            -- JSON
) strict, without rowid;

create index variants_by_product on variants (product_id, position);

create table price_changes (
    number     integer primary key,
    sku        text    not null references variants,
    price      integer not null,
    sale       text, -- JSON
    created_at integer not null
) strict;

create index price_changes_by_sku on price_changes (sku);

-- A visitor's cart is their newest. Older ones have become orders.
create table carts (
    number     integer primary key,
    id         text    not null unique,
    visitor    text    not null,
    details    text, -- JSON
    items      text    not null, -- JSON
    choices    text    not null, -- JSON
    updated_at integer not null
) strict;

create index carts_by_visitor on carts (visitor);
create index carts_by_age on carts (updated_at) where updated_at > 0; -- 0 is pruned

create table orders (
    number             integer primary key,
    id                 text    not null unique,
    key                text    not null,
    page_token         text    not null,
    cart_id            text    references carts (id),
    client_id          text    references clients,
    external_ref       text    check (external_ref is null or client_id is not null),
    status             text    not null,
    payment_status     text    not null,
    fulfillment_status text    not null,
    customer_name      text    not null,
    customer_email     text    not null,
    line1              text    not null,
    postal_code        text    not null,
    city               text    not null,
    province           text    not null,
    country            text    not null,
    billing            text, -- JSON
    shipping_method    text    not null,
    shipping_name      text    not null,
    pickup             integer not null,
    payment_method     text    not null,
    coupon             text    not null,
    terms_version      text    references terms,
    language           text    not null,
    no_vat_note        text    not null,
    taxed_abroad       integer not null,
    currency           text    not null,
    prices_include_vat integer not null,
    shipping           integer not null check (shipping >= 0),
    discount           integer not null check (discount >= 0),
    total              integer not null check (total >= 0),
    paid               integer not null check (paid >= 0), -- a card may pay what was paid already
    refunded           integer not null check (refunded between 0 and paid),
    refunding          integer not null default 0 check (refunding >= 0),
    hold_until         integer not null default 0,
    invoice_number     text    not null default '',
    invoice_id         text    not null default '',
    search             text    not null,
    erasure            text    not null default '',
    created_at         integer not null
) strict;

-- These two outlive every key.
create unique index one_order_per_cart on orders (cart_id) where cart_id is not null;
create unique index one_order_per_external_ref on orders (client_id, external_ref) where external_ref is not null;

create index orders_to_erase on orders (number) where erasure = 'wanted';
create index orders_by_hold on orders (hold_until) where hold_until > 0;
create index orders_by_state on orders (status, fulfillment_status, payment_status);

-- Its rowid is the order's number.
create virtual table order_words using fts5 (words, content = '', columnsize = 0, detail = none, tokenize = 'trigram case_sensitive 1');
insert into order_words (order_words, rank) values ('secure-delete', 1);

-- +goose StatementBegin
create trigger order_words_follow after update of search on orders
when new.search != old.search and old.number <= (select last_indexed from settings)
begin
    insert into order_words (order_words, rowid, words) values ('delete', old.number, old.search);
    insert into order_words (rowid, words) values (new.number, new.search);
end;
-- +goose StatementEnd

-- Between which numbers each hour's orders lie. After a jump of the clock, hours may overlap.
create table order_hours (
    hour  integer primary key, -- its first moment
    first integer not null,
    last  integer not null
) strict;

create table order_lines (
    order_number integer not null references orders,
    position     integer not null,
    sku          text    not null,
    name         text    not null,
    quantity     integer not null check (quantity > 0),
    unit_price   integer not null check (unit_price >= 0),
    vat_rate     integer not null,
    took_stock   integer not null, -- whether its variant was tracked then
    restocked    integer not null default 0 check (restocked between 0 and quantity),
    primary key (order_number, position)
) strict, without rowid;

create table order_vat (
    order_number integer not null references orders,
    rate         integer not null,
    net          integer not null check (net >= 0),
    tax          integer not null check (tax >= 0),
    shipping     integer not null,
    discount     integer not null,
    primary key (order_number, rate)
) strict, without rowid;

create table payments (
    number       integer primary key,
    id           text    not null unique,
    order_number integer not null references orders,
    amount       integer not null check (amount > 0),
    reference    text,
    by_card      integer not null, -- then the reference is Stripe's
    created_at   integer not null,
    unique (order_number, reference)
) strict;

create index payments_by_time on payments (created_at);
create unique index one_payment_per_charge on payments (reference) where by_card;

-- What Stripe is told is stored before it is called.
create table card_attempts (
    number       integer primary key,
    id           text    not null unique,
    order_number integer not null references orders,
    title        text    not null,
    amount       integer not null check (amount > 0),
    email        text    not null,
    return_url   text    not null,
    expires_at   integer not null,
    state        text    not null,
    session_id   text    not null default '',
    url          text    not null default '',
    failure      text    not null default '',
    check_at     integer not null
) strict;

create index card_attempts_by_order on card_attempts (order_number);
create unique index one_live_attempt_per_order on card_attempts (order_number) where state = 'live';
create index card_attempts_by_check on card_attempts (check_at) where state = 'live';

create table refunds (
    number       integer primary key,
    id           text    not null unique,
    order_number integer not null references orders,
    amount       integer not null check (amount > 0),
    reference    text,
    state        text    not null,
    card_payment text    not null, -- empty unless it goes to a card
    provider_id  text    unique,
    failure      text    not null,
    created_at   integer not null,
    changed_at   integer not null, -- when it reached its state
    succeeded_at integer not null, -- it may have failed since
    unique (order_number, reference)
) strict;

create index refunds_by_time on refunds (changed_at);
create index refunds_by_success on refunds (succeeded_at);
create index refunds_pending on refunds (card_payment) where state = 'pending';

-- Where a series was moved past the numbers that a restore had forgotten.
create table number_jumps (
    series text    not null, -- 'order', or a kind of invoice
    year   integer not null, -- 0 for orders
    first  integer not null,
    primary key (series, year, first)
) strict, without rowid;

create table invoices (
    number       integer primary key,
    id           text    not null unique,
    order_number integer not null references orders,
    kind         text    not null,
    year         integer not null,
    sequence     integer not null,
    total        integer not null check (total >= 0),
    document     text    not null, -- JSON: all that it says
    issued_at    integer not null,
    unique (kind, year, sequence)
) strict;

create index invoices_by_time on invoices (issued_at);
create index invoices_by_order on invoices (order_number);
create unique index one_invoice_per_order on invoices (order_number) where kind = 'invoice';

-- +goose StatementBegin
create trigger invoices_have_no_gaps before insert on invoices
when new.sequence != max(
    1 + coalesce((select max(sequence) from invoices where kind = new.kind and year = new.year), 0),
    coalesce((select max(first) from number_jumps where series = new.kind and year = new.year), 0))
begin
    select raise(abort, 'an invoice takes the next number');
end;
-- +goose StatementEnd

-- "Insert or replace" would delete without a trigger.
-- +goose StatementBegin
create trigger invoices_are_not_replaced before insert on invoices
when exists (select 1 from invoices where number = new.number or id = new.id)
    or (new.kind = 'invoice' and exists (select 1 from invoices where order_number = new.order_number and kind = 'invoice'))
begin
    select raise(abort, 'an invoice never changes');
end;
-- +goose StatementEnd

-- +goose StatementBegin
create trigger invoices_are_not_updated before update on invoices
begin
    select raise(abort, 'an invoice never changes');
end;
-- +goose StatementEnd

-- +goose StatementBegin
create trigger invoices_are_not_deleted before delete on invoices
begin
    select raise(abort, 'an invoice never changes');
end;
-- +goose StatementEnd

create table withdrawals (
    number       integer primary key,
    id           text    not null unique,
    order_number integer not null references orders,
    name         text    not null,
    receipt_to   text    not null,
    goods        text    not null,
    created_at   integer not null,
    handled_at   integer not null default 0
) strict;

create index withdrawals_by_order on withdrawals (order_number);
create index withdrawals_open on withdrawals (number) where handled_at = 0;

-- What the owner has been told is stuck, for as long as it is: a destination's id, or 'keys'.
create table alerts (
    subject text primary key
) strict, without rowid;

create table shipments (
    order_number integer primary key references orders,
    id           text    not null,
    carrier      text    not null,
    tracking     text    not null,
    created_at   integer not null
) strict;

-- A variant's movements add up to its stock, or to zero if it is untracked.
create table stock_movements (
    id           integer primary key,
    sku          text    not null references variants,
    change       integer not null check (change != 0),
    reason       text    not null,
    note         text    not null default '',
    order_number integer references orders,
    created_at   integer not null
) strict;

create index stock_movements_by_sku on stock_movements (sku);

create table events (
    number       integer primary key,
    id           text    not null unique,
    order_number integer references orders, -- null for a test or an alert
    sequence     integer not null,
    reissue      integer not null,        -- counts the events that stand in for the first of this sequence
    type         text    not null,
    actor_kind   text    not null,
    actor_name   text    not null,
    recipients   integer not null,        -- the deliveries that were queued with it
    outward_key  text    not null unique, -- reserved for good, so no receiver mistakes two events for one
    body         blob    not null,        -- the bytes that every attempt sends
    created_at   integer not null,
    unique (order_number, sequence, reissue)
) strict;

create table destinations (
    number          integer primary key,
    id              text    not null unique,
    name            text    not null,
    kind            text    not null,
    url             text    not null,
    secret          text    not null,
    old_secret      text    not null,
    overlap_until   integer not null,
    events          text    not null, -- JSON
    headers         text    not null, -- JSON
    concurrency     integer not null check (concurrency > 0),
    expects_receipt integer not null,
    key_retention   integer check (key_retention >= 0), -- nanoseconds; null is for good
    reconcile_url   text    not null,
    erp             text    not null, -- JSON: a connector's settings
    account         text    not null, -- JSON: a service's
    paused          integer not null,
    revision        integer not null,
    created_at      integer not null
) strict;

create table sources (
    number             integer primary key,
    id                 text    not null unique,
    name               text    not null,
    destination_number integer references destinations,
    secret             text    not null,
    old_secret         text    not null default '',
    overlap_until      integer not null default 0,
    created_at         integer not null
) strict;

create table deliveries (
    number             integer primary key,
    id                 text    not null unique,
    order_number       integer references orders,
    destination_number integer not null references destinations,
    event_number       integer not null references events,
    sequence           integer not null, -- the event's
    state              text    not null,
    park_reason        text    not null default '',
    waiting            integer not null,
    attempts           integer not null default 0,
    look_ups           integer not null default 0,
    look_first         integer not null default false,
    replaced_by        text    not null default '',
    last_outcome       text    not null default '',
    document           text    not null default '',
    created_at         integer not null,
    queued_at          integer not null,
    accepted_at        integer not null default 0,
    due_at             integer not null, -- 0 is at once, so untried deliveries sort first; a test has -1
    held_until         integer not null default 0,
    reached_at         integer not null default 0,
    missing_receipts   integer not null default 0,
    unique (order_number, destination_number, event_number),
    check ((state = 'parked') = (park_reason != ''))
) strict;

create index deliveries_by_state on deliveries (state, destination_number);
create index deliveries_by_acceptance on deliveries (accepted_at) where accepted_at > 0 and sequence = 1;
create index deliveries_by_due on deliveries (destination_number, due_at) where state = 'pending' and not waiting;

create table attempts (
    delivery_number integer not null references deliveries,
    number          integer not null,
    started_at      integer not null,
    finished_at     integer not null default 0,
    outcome         text    not null default '', -- empty while under way
    status          integer not null default 0,
    answer          text    not null default '',
    obstacle        text    not null default '',
    subject         text    not null default '', -- of the obstacle
    primary key (delivery_number, number)
) strict, without rowid;

create index attempts_under_way on attempts (delivery_number) where outcome = '';

create table look_ups (
    delivery_number integer not null references deliveries,
    number          integer not null,
    started_at      integer not null,
    sighting        text    not null,
    answer          text    not null,
    primary key (delivery_number, number)
) strict, without rowid;

-- A file waits here until it has been compared or imported, and a day at most: an export holds customers' names.
create table uploads (
    id         text    primary key,
    name       text    not null,
    created_at integer not null,
    content    blob    not null
) strict;

create table reconciliations (
    number             integer primary key,
    id                 text    not null unique,
    destination_number integer not null references destinations,
    file_name          text    not null, -- empty if the ledger is the destination's own
    upload_id          text    not null,
    layout             text    not null, -- JSON: how to read the upload
    period_from        integer not null,
    period_until       integer not null,
    state              text    not null,
    claimed_at         integer not null, -- 0 while it waits for a worker
    failure            text    not null default '',
    documents          integer not null default 0,
    differences        integer not null default 0,
    started_at         integer not null,
    finished_at        integer not null default 0
) strict;

create index reconciliations_by_destination on reconciliations (destination_number, started_at);
create index reconciliations_running on reconciliations (number) where state = 'running';

-- A run copies the ledger here, and compares only once it has all of it.
create table ledger_rows (
    run_number   integer not null references reconciliations,
    order_number integer not null, -- 0 if the reference names none
    reference    text    not null,
    name         text    not null,
    total        integer not null
) strict;

create index ledger_rows_by_order on ledger_rows (run_number, order_number, reference);
-- Pages may overlap, and an export may have a row for each line of a document.
create unique index one_row_per_document on ledger_rows (run_number, reference, name, total) where name != '';

create table findings (
    number             integer primary key,
    id                 text    not null unique,
    destination_number integer not null references destinations,
    order_number       integer not null, -- 0 if the reference names none
    reference          text    not null,
    kind               text    not null,
    state              text    not null,
    documents          text    not null, -- JSON
    last_run_number    integer not null references reconciliations,
    opened_at          integer not null,
    resent_at          integer not null default 0
) strict;

create unique index one_finding_per_difference on findings (destination_number, order_number, reference, kind) where state != 'resolved';
create index findings_by_state on findings (state);

create table run_findings (
    run_number     integer not null references reconciliations,
    finding_number integer not null references findings,
    primary key (run_number, finding_number)
) strict, without rowid;
