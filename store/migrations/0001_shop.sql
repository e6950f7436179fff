-- Times are Unix milliseconds, amounts are minor units, VAT rates are hundredths of a percent.

-- +goose Up
pragma application_id = 0x53454d4c; -- "SEML"

create table settings (
    only_row           integer primary key check (only_row = 1),
    name               text    not null,
    currency           text    not null,
    country            text    not null,
    time_zone          text    not null,
    prices_include_vat integer not null
) strict;

insert into settings values (1, 'Semel', 'EUR', 'IT', 'Europe/Rome', true);

create table clients (
    id         text    primary key,
    name       text    not null,
    token_hash blob    not null unique,
    created_at integer not null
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
    created_at  integer not null,
    expires_at  integer not null,
    unique (scope, key),
    check ((state = 'in_progress') = (holder is not null)),
    check ((state = 'in_progress') = (lease_until is not null)),
    check ((state = 'in_progress') = (status is null))
) strict;

create index keys_by_expiry on keys (expires_at);
create index keys_by_lease on keys (lease_until) where lease_until is not null;

create table images (
    id         text primary key,
    media_type text not null,
    content    blob not null
) strict;

create table products (
    id          integer primary key,
    slug        text    not null unique,
    name        text    not null,
    description text    not null,
    vat_rate    integer not null check (vat_rate between 0 and 9999),
    image_id    text    references images
) strict;

create index products_by_image on products (image_id) where image_id is not null;

-- A variant that goes off sale keeps its row, as its stock movements refer to it.
create table variants (
    sku        text    primary key,
    product_id integer not null references products,
    position   integer not null,
    on_sale    integer not null,
    price      integer not null check (price >= 0),
    stock      integer check (stock >= 0), -- null is untracked
    options    text    not null            -- JSON
) strict, without rowid;

create index variants_by_product on variants (product_id, position);

-- A visitor's cart is their newest. Older ones have become orders.
create table carts (
    number     integer primary key,
    id         text    not null unique,
    visitor    text    not null,
    details    text, -- JSON
    items      text    not null, -- JSON
    updated_at integer not null
) strict;

create index carts_by_visitor on carts (visitor);

create table orders (
    number             integer primary key,
    id                 text    not null unique,
    key                text    not null,
    page_token         text    not null,
    cart_id            text    references carts (id),
    client_id          text    references clients,
    external_ref       text    check (external_ref is null or client_id is not null),
    status             text    not null,
    fulfillment_status text    not null,
    customer_name      text    not null,
    customer_email     text    not null,
    line1              text    not null,
    postal_code        text    not null,
    city               text    not null,
    province           text    not null,
    country            text    not null,
    currency           text    not null,
    prices_include_vat integer not null,
    shipping           integer not null check (shipping >= 0),
    discount           integer not null check (discount >= 0),
    total              integer not null check (total >= 0),
    paid               integer not null check (paid >= 0),
    refunded           integer not null check (refunded between 0 and paid),
    created_at         integer not null
) strict;

-- These two outlive every key.
create unique index one_order_per_cart on orders (cart_id) where cart_id is not null;
create unique index one_order_per_external_ref on orders (client_id, external_ref) where external_ref is not null;

create table order_lines (
    order_number integer not null references orders,
    position     integer not null,
    sku          text    not null,
    name         text    not null,
    quantity     integer not null check (quantity > 0),
    unit_price   integer not null check (unit_price >= 0),
    vat_rate     integer not null,
    primary key (order_number, position)
) strict, without rowid;

create table order_vat (
    order_number integer not null references orders,
    rate         integer not null,
    net          integer not null check (net >= 0),
    tax          integer not null check (tax >= 0),
    primary key (order_number, rate)
) strict, without rowid;

-- A variant's movements add up to its stock, or to zero if it is untracked.
create table stock_movements (
    id           integer primary key,
    sku          text    not null references variants,
    change       integer not null check (change != 0),
    reason       text    not null,
    order_number integer references orders,
    created_at   integer not null
) strict;

create table events (
    number       integer primary key,
    id           text    not null unique,
    order_number integer not null references orders,
    sequence     integer not null,
    type         text    not null,
    outward_key  text    not null unique, -- reserved for good, so no receiver mistakes two events for one
    body         blob    not null,        -- the bytes that every attempt sends
    created_at   integer not null,
    unique (order_number, sequence)
) strict;

create table destinations (
    number          integer primary key,
    id              text    not null unique,
    name            text    not null,
    kind            text    not null,
    url             text    not null,
    secret          text    not null,
    events          text    not null, -- JSON
    headers         text    not null, -- JSON
    concurrency     integer not null check (concurrency > 0),
    expects_receipt integer not null,
    key_retention   integer check (key_retention >= 0), -- nanoseconds; null is for good
    reconcile_url   text    not null,
    paused          integer not null,
    revision        integer not null,
    created_at      integer not null
) strict;

create table deliveries (
    number             integer primary key,
    id                 text    not null unique,
    order_number       integer not null references orders,
    destination_number integer not null references destinations,
    event_number       integer not null references events,
    state              text    not null,
    park_reason        text    not null default '',
    waiting            integer not null,
    attempts           integer not null default 0,
    last_outcome       text    not null default '',
    document           text    not null default '',
    due_at             integer not null default 0, -- 0 is at once, so untried deliveries sort first
    held_until         integer not null default 0,
    reached_at         integer not null default 0,
    missing_receipts   integer not null default 0,
    unique (order_number, destination_number, event_number),
    check ((state = 'parked') = (park_reason != ''))
) strict;

create index deliveries_by_state on deliveries (state);
create index deliveries_by_due on deliveries (destination_number, due_at) where state = 'pending' and not waiting;

create table attempts (
    delivery_number integer not null references deliveries,
    number          integer not null,
    started_at      integer not null,
    finished_at     integer not null default 0,
    outcome         text    not null default '', -- empty while under way
    status          integer not null default 0,
    answer          text    not null default '',
    primary key (delivery_number, number)
) strict, without rowid;

create index attempts_under_way on attempts (delivery_number) where outcome = '';
