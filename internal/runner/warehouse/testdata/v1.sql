-- A schema as format version 1 leaves it, restored from a dump.
create schema marts;
create table marts.sales (n integer);
insert into marts.sales values (1);
create table marts._coal_version (version integer primary key);
insert into marts._coal_version values (1);
create table marts._coal_owners (name text primary key, relation regclass not null, owner text not null, requirement text not null);
insert into marts._coal_owners values ('sales', 'marts.sales', 'default/shop', 'for-sales');
