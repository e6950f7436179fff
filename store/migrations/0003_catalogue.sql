-- Format 3: the catalogue.

alter table products add column max_per_order integer not null default 0 check (max_per_order >= 0); -- 0 is none

-- An import looks for the product of a new variant, and for the SKU that a spreadsheet has respelled.
create index products_by_name on products (name collate nocase);
create index variants_by_bare_sku on variants (ltrim(lower(sku), '0'));
