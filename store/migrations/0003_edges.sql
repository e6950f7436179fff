-- Format 3: what a restore, an erasure and a withdrawal need.

-- Each holds the restored_at of the last restore for which it was done, so that the next one puts it in doubt again.
alter table settings add column numbers_known_for integer not null default 0; -- the series are past all numbers used
alter table settings add column carried_over_for integer not null default 0;  -- removals and erasures since the backup

-- A cart without details had a JSON null for them.
update carts set details = null where details = 'null';

-- Erasure now covers references and carriers too. The shop's next sweep goes over these orders again.
create table erasures_to_repeat (order_number integer primary key references orders) strict;
insert into erasures_to_repeat select number from orders where erasure = 'done';

alter table withdrawals add column by_link integer not null default false; -- it was made on the order's own page
alter table withdrawals add column is_copied integer not null default false; -- its receipt went to another address too
update withdrawals set is_copied = lower(receipt_to) != (select lower(customer_email) from orders where number = order_number);

update destinations set events = json_insert(events, '$[#]', 'order.receipt_copied') where kind = 'buyer_mail';
