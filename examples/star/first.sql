-- The store at the first load.
create table customer (email text primary key, name text, city text);
create table product (sku text primary key, name text, category text);
create table sale (
  id bigint primary key, sold_at timestamptz, email text, sku text, quantity integer, price numeric(8,2));
create index on sale (sold_at);

insert into customer values
  ('b@example.com', 'Bakery', 'Lyon'), ('d@example.com', 'Diner', 'Porto'), ('h@example.com', 'Hotel', 'Graz');
insert into product values ('tea', 'Tea', 'drinks'), ('jam', 'Jam', 'food');
insert into sale values
  (1, '2026-03-01 09:00Z', 'b@example.com', 'tea', 2, 3.50),
  (2, '2026-03-01 10:00Z', 'd@example.com', 'jam', 1, 4.00),
  (3, '2026-03-01 11:00Z', 'h@example.com', 'tea', 4, 3.50),
  (4, '2026-03-01 12:00Z', 'd@example.com', 'tea', 1, null);
