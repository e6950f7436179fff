-- Format 3: the catalogue.
select 1;
