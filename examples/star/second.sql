-- What changes by the next load: a customer moves, one leaves and one comes, and so do products and sales.
update customer set city = 'Nice' where email = 'b@example.com';
delete from customer where email = 'h@example.com';
insert into customer values ('a@example.com', 'Arcade', 'Turku');
update product set name = 'Green tea' where sku = 'tea';
delete from product where sku = 'jam';
insert into product values ('fig', 'Figs', 'food');
insert into sale values
  (5, '2026-03-02 09:00Z', 'b@example.com', 'tea', 1, 3.50),
  (6, '2026-03-03 09:00Z', 'b@example.com', 'fig', 3, 2.00),
  (7, '2026-03-03 10:00Z', 'a@example.com', 'fig', 1, 2.00),
  (8, '2026-03-03 11:00Z', 'a@example.com', 'tea', 1, -1.00);
