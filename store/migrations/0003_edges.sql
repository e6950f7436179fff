-- Format 3: what a restore and an erasure need.
select 1;
