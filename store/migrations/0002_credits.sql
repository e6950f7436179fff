-- Format 2: credits, voided and dated payments, stored takings, and alerts. 0002_credits.go fills them for existing orders.

-- Like paid and refunded, these are copies of what follows from an order's records, for lists and for verify.
alter table orders add column credited integer not null default 0 check (credited between 0 and total);
alter table orders add column due integer not null default 0;
alter table orders add column to_ship integer not null default false;
-- order.paid was emitted, and nothing has fallen due since.
alter table orders add column paid_announced integer not null default false;

alter table order_lines add column id text not null default '';
alter table order_lines add column shipped integer not null default 0 check (shipped between 0 and quantity);

update order_lines set
    id = lower(printf('%s-%s-4%s-8%s-%s',
        hex(randomblob(4)), hex(randomblob(2)), substr(hex(randomblob(2)), 2), substr(hex(randomblob(2)), 2), hex(randomblob(6)))),
    shipped = iif(exists (select 1 from shipments where shipments.order_number = order_lines.order_number), quantity, 0);

-- A voided payment frees its reference, and SQLite cannot change a table's constraint.
create table new_payments (
    number       integer primary key,
    id           text    not null unique,
    order_number integer not null references orders,
    amount       integer not null check (amount > 0),
    reference    text,
    by_card      integer not null, -- then the reference is Stripe's
    received_at  integer not null,
    created_at   integer not null,
    voided_at    integer not null default 0 check (voided_at = 0 or not by_card),
    void_reason  text    not null default ''
) strict;

insert into new_payments (number, id, order_number, amount, reference, by_card, received_at, created_at)
select number, id, order_number, amount, reference, by_card, created_at, created_at from payments;
drop table payments;
alter table new_payments rename to payments;

create index payments_by_order on payments (order_number);
create unique index one_payment_per_reference on payments (order_number, reference) where voided_at = 0 and reference is not null;
create unique index one_payment_per_charge on payments (reference) where by_card;

alter table refunds add column vat text not null default '[]'; -- JSON: of as much of it as is for credits
alter table refunds add column discount integer not null default 0 check (discount between 0 and amount); -- to credit once it succeeds
alter table refunds add column reason text not null default '';
drop index refunds_by_time;
drop index refunds_by_success;

create table credits (
    number         integer primary key,
    id             text    not null unique,
    order_number   integer not null references orders,
    cause          text    not null,
    reason         text    not null default '',
    shipping       integer not null check (shipping >= 0), -- as it was asked for
    total          integer not null check (total >= 0),
    vat            text    not null, -- JSON
    invoice_id     text    references invoices (id), -- its credit note
    note_elsewhere integer not null default false, -- its credit note was issued in a time that a restore forgot
    created_at     integer not null,
    undone_at      integer not null default 0 check (undone_at = 0 or (cause = 'cancellation' and invoice_id is null))
) strict;

create index credits_by_order on credits (order_number);
create unique index one_cancellation_per_order on credits (order_number) where cause = 'cancellation' and undone_at = 0;

-- What a credit takes off one line, or off one rate's shipping. Amounts include VAT if the order's prices do.
create table credit_parts (
    credit_number integer not null references credits,
    position      integer not null,
    line_id       text    not null, -- empty for shipping
    sku           text    not null,
    rate          integer not null,
    quantity      integer not null check (quantity >= 0),
    restocked     integer not null,
    amount        integer not null check (amount >= 0),
    discount      integer not null check (discount >= 0),
    primary key (credit_number, position)
) strict, without rowid;

-- An order's entries add up to the money that the shop keeps for it, as far as the order is worth it.
create table takings (
    number       integer primary key,
    order_number integer not null references orders,
    rate         integer not null,
    net          integer not null,
    tax          integer not null,
    counts_at    integer not null,
    of_format_1  integer not null default false -- that format counted money up to the total, whatever was credited
) strict;

create index takings_by_order on takings (order_number);
create index takings_by_time on takings (counts_at);

create trigger takings_are_not_updated before update on takings
begin
    select raise(abort, 'takings are corrected by a new entry');
end;

create trigger takings_are_not_deleted before delete on takings
begin
    select raise(abort, 'takings are corrected by a new entry');
end;

create table order_alerts (
    order_number integer not null references orders,
    kind         text    not null,
    detail       text    not null,
    primary key (order_number, kind)
) strict, without rowid;

create index order_alerts_by_kind on order_alerts (kind, order_number);

-- Mail and the connectors are Semel's own, so they hear of the new events. No webhook's subscription changes.
update destinations set events = json_insert(events,
    '$[#]', 'order.overpaid', '$[#]', 'order.payment_overdue', '$[#]', 'order.alert_raised')
where kind = 'owner_mail';

update destinations set events = json_insert(events,
    '$[#]', 'order.partially_paid', '$[#]', 'order.overpaid', '$[#]', 'order.payment_overdue', '$[#]', 'order.payment_voided',
    '$[#]', 'order.credit_recorded', '$[#]', 'order.refund_failed', '$[#]', 'order.reopened')
where kind = 'buyer_mail' and instr(events, '"order.paid"');

update destinations set events = json_insert(events, '$[#]', 'order.credit_recorded', '$[#]', 'order.reopened')
where kind in ('tryton', 'odoo');

-- Stock movements have no index by order, and the conversion asks for those of each cancelled order.
create table temp.returns as
select order_number, sku, change, created_at from stock_movements where reason = 'returned' and order_number is not null;
create index temp.returns_by_order on returns (order_number);
