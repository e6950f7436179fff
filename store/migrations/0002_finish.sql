-- The rest of format 2, once every order has its credits and its takings.

drop table temp.returns;
alter table order_lines drop column restocked;

update orders set credited = (select coalesce(sum(total), 0) from credits where order_number = orders.number)
where number in (select order_number from credits);

update orders set
    due = max(total - credited - (select coalesce(sum(discount), 0) from refunds where order_number = orders.number and state = 'pending'), 0)
        - max(paid - refunded - refunding, 0),
    to_ship = fulfillment_status = 'unfulfilled' and
        (select sum(quantity) from order_lines where order_number = orders.number) > (
            select coalesce(sum(p.quantity), 0) from credits c join credit_parts p on p.credit_number = c.number where c.order_number = orders.number),
    paid_announced = paid > 0 and paid >= total;

-- Only a refund of a credit makes an order refunded, and one of an overpayment is none. A cancellation pays for nothing.
update orders set payment_status = case
    when paid = refunded and total > 0 then 'unpaid'
    when paid - refunded < total - (select coalesce(sum(total), 0) from credits where order_number = orders.number and cause = 'refund')
        then 'partially_paid'
    else 'paid' end
where refunded + credited > 0 and not exists (select 1 from refunds where order_number = orders.number and state = 'succeeded' and vat != '[]');

-- A credit note stands even if its refund has failed, so an order can come to less than format 1 took it to.
update orders set status = 'completed' where status = 'open' and fulfillment_status != 'unfulfilled' and due <= 0;

insert into order_alerts (order_number, kind, detail)
select number, iif(due < 0, 'money_to_return', 'partly_paid'), '' from orders where due < 0 or (due > 0 and paid > refunded + refunding);

insert into order_alerts (order_number, kind, detail)
select order_number, 'refund_failed', failure from refunds r
where state = 'failed' and number = (select max(number) from refunds where order_number = r.order_number);

-- The overview counted payments. It now counts takings.
update hourly_counts set takings = 0;
insert into hourly_counts (hour, takings) select counts_at - counts_at % 3600000, sum(net + tax) from takings where true group by 1
on conflict (hour) do update set takings = excluded.takings;
