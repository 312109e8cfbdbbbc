-- At this scale a third of the queries would find nothing. So there are fewer customers, who buy in every channel,
-- and the rare values that the queries ask for are common.
call dsdgen(sf = 0.01);
create macro pick(seed, choices) as choices[1 + (hash(seed, choices) % len(choices))::integer];

delete from date_dim where d_year not between 1997 and 2003;
delete from time_dim where t_second >= 6;
update store_sales set ss_sold_time_sk = ss_sold_time_sk - ss_sold_time_sk % 60 + ss_sold_time_sk % 6;
update web_sales set ws_sold_time_sk = ws_sold_time_sk - ws_sold_time_sk % 60 + ws_sold_time_sk % 6;
update catalog_sales set cs_sold_time_sk = cs_sold_time_sk - cs_sold_time_sk % 60 + cs_sold_time_sk % 6;

update store_sales set ss_customer_sk = 1 + ss_customer_sk % 120;
update store_returns set sr_customer_sk = 1 + sr_customer_sk % 120;
update catalog_sales set cs_bill_customer_sk = 1 + (cs_bill_customer_sk + cs_item_sk % 3) % 120;
update web_sales set ws_bill_customer_sk = 1 + (ws_bill_customer_sk + ws_item_sk % 3) % 120;
update store_returns set sr_cdemo_sk = c_current_cdemo_sk from customer where c_customer_sk = sr_customer_sk;
update web_returns set wr_returning_cdemo_sk = wr_refunded_cdemo_sk where wr_order_number % 4 > 0;

insert into store select * replace (4 as s_store_sk, 'second' as s_store_id, 'able' as s_store_name, 8 as s_market_id)
from store;
update store_sales set ss_store_sk = 4 where ss_ticket_number % 3 = 0 and ss_store_sk is not null;
update store_returns set sr_store_sk = 4 where sr_ticket_number % 3 = 0 and sr_store_sk is not null;
update store set s_zip = '35576';

update customer_address set
  ca_county = pick(ca_address_sk, ['Rush County', 'Toole County', 'Orange County', 'Williamson County', ca_county]),
  ca_state = pick(ca_address_sk, ['TX', 'OH', 'KY', 'GA', 'TN', 'IL', ca_state, ca_state]),
  ca_city = pick(ca_address_sk, ['Edgewood', ca_city, ca_city]),
  ca_zip = pick(ca_address_sk, ['35576', ca_zip, ca_zip]),
  ca_gmt_offset = pick(ca_address_sk, [-7, ca_gmt_offset]);
update customer_address set ca_county = s_county, ca_state = s_state from store where s_store_sk = 1 and ca_address_sk % 5 = 0;
update customer_demographics set cd_marital_status = pick(cd_demo_sk, ['M', 'M', 'W', 'S', cd_marital_status]),
  cd_education_status = pick(cd_demo_sk, ['Advanced Degree', 'College', 'Unknown', cd_education_status]);
update household_demographics set hd_buy_potential = pick(hd_demo_sk, ['Unknown', hd_buy_potential]),
  hd_dep_count = pick(hd_demo_sk, [1, 3, hd_dep_count, hd_dep_count]);
update customer set c_birth_month = pick(c_customer_sk, [1, c_birth_month]);

update item set
  i_manufact_id = pick(i_item_sk, [128, 350, 677, 129, 750, 977, i_manufact_id]),
  i_manager_id = pick(i_item_sk, [1, 8, 28, i_manager_id]),
  i_color = pick(i_item_sk, ['peach', 'purple', i_color, i_color]),
  i_current_price = pick(i_item_sk, [70, i_current_price, i_current_price]);
update item set i_category = 'Women', i_class = 'maternity', i_color = 'khaki', i_units = 'Oz', i_size = 'medium'
where i_item_sk % 11 = 0;

update reason set r_reason_desc = 'reason 28';
update web_page set wp_char_count = 5100;
update inventory set inv_quantity_on_hand = inv_quantity_on_hand // 50 where hash(inv_date_sk, inv_item_sk) % 3 = 0;
update store_returns set sr_return_amt = sr_return_amt * 9 where sr_return_amt < 11000;
update catalog_returns set cr_return_amount = cr_return_amount * 9 where cr_return_amount < 11000;
update web_returns set wr_return_amt = wr_return_amt * 9 where wr_return_amt < 11000;
update store_sales set ss_net_profit = 175 where hash(ss_ticket_number, ss_item_sk) % 5 = 0;
update web_sales set ws_net_profit = 175 where hash(ws_order_number, ws_item_sk) % 2 = 0;
update store_sales set ss_sales_price = ss_sales_price / 50 where ss_item_sk % 20 = 0;

-- Busy days.
create macro on_day(d) as (select d_date_sk from date_dim where d_date = d::date);
update store_sales set ss_sold_date_sk = on_day('2000-01-03'), ss_ext_sales_price = 100 where ss_ticket_number % 40 = 0;
update catalog_sales set cs_sold_date_sk = on_day('2000-01-03'), cs_ext_sales_price = 100 where cs_order_number % 20 = 0;
update web_sales set ws_sold_date_sk = on_day('2000-01-03'), ws_ext_sales_price = 100 where ws_order_number % 10 = 0;
update store_returns set sr_returned_date_sk = on_day('2000-06-30') where sr_ticket_number % 10 = 0;
update catalog_returns set cr_returned_date_sk = on_day('2000-06-30') where cr_order_number % 10 = 0;
update web_returns set wr_returned_date_sk = on_day('2000-06-30') where wr_order_number % 10 = 0;
