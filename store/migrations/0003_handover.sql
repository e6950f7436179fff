-- Format 3: what keeps a destination true to its orders.

alter table destinations add column created_first integer not null default false;
alter table destinations add column has_earlier_orders integer not null default false; -- the owner says so
alter table destinations add column skip_cancelled integer not null default false;
alter table destinations add column trouble text not null default ''; -- what its latest attempts have shown
alter table destinations add column trouble_since integer not null default 0;
alter table destinations add column removed_at integer not null default 0;

-- JSON: each earlier secret, with the end of its own overlap.
alter table destinations add column old_secrets text not null default '[]';
alter table sources add column old_secrets text not null default '[]';
update destinations set old_secrets = json_array(json_object('secret', old_secret, 'until', overlap_until)) where overlap_until > 0;
update sources set old_secrets = json_array(json_object('secret', old_secret, 'until', overlap_until)) where overlap_until > 0;
alter table destinations drop column old_secret;
alter table destinations drop column overlap_until;
alter table sources drop column old_secret;
alter table sources drop column overlap_until;

-- Empty if a person has skipped it.
alter table deliveries add column skip_reason text not null default '' check (skip_reason = '' or state = 'skipped');
-- Of an earlier order. Those go one at a time, and let new orders pass.
alter table deliveries add column backfilled integer not null default false;
drop index deliveries_by_due;
create index deliveries_by_due on deliveries (destination_number, due_at, backfilled) where state = 'pending' and not waiting;

-- For the trace.
create index deliveries_by_document on deliveries (document collate nocase) where document != '';
create index orders_by_invoice on orders (invoice_number collate nocase) where invoice_number != '';

alter table alerts add column told_outage integer not null default false;

alter table reconciliations add column tally text not null default '{}'; -- JSON: what became of the orders without a finding
-- Equal rows of an export may be equal lines of one document, so all are kept.
drop index one_row_per_document;

-- JSON: what an incoming webhook reported, for its source's log.
alter table keys add column summary text;
alter table repeats add column summary text;

-- Like the terms, the withdrawal page is kept as the buyer saw it.
alter table orders add column withdrawal_version text references terms;

update destinations set events = json_insert(events, '$[#]', 'order.link_requested') where kind = 'buyer_mail';
