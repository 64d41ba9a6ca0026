/** A small, made-up shop, served when no database is configured. */
export const SAMPLE_SHOP = `
CREATE TABLE customers (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  email TEXT NOT NULL UNIQUE,
  country TEXT NOT NULL
);
CREATE TABLE products (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  category TEXT NOT NULL,
  price_cents INTEGER NOT NULL CHECK (price_cents >= 0)
);
CREATE TABLE orders (
  id INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL REFERENCES customers (id),
  ordered_on DATE NOT NULL,
  status TEXT NOT NULL DEFAULT 'open' CHECK (status IN ('open', 'shipped', 'cancelled'))
);
CREATE INDEX orders_by_customer ON orders (customer_id);
CREATE TABLE order_items (
  order_id INTEGER NOT NULL REFERENCES orders (id),
  product_id INTEGER NOT NULL REFERENCES products (id),
  quantity INTEGER NOT NULL,
  PRIMARY KEY (order_id, product_id)
);
CREATE VIEW order_totals AS
  SELECT order_id, sum(quantity * price_cents) AS total_cents
  FROM order_items JOIN products ON products.id = product_id GROUP BY order_id;

INSERT INTO customers VALUES
  (1, 'Harbour Café', 'harbour@example.com', 'GB'), (2, 'Kissa Aoi', 'aoi@example.com', 'JP'),
  (3, 'Padaria Sol', 'sol@example.com', 'BR'), (4, 'Corner Books', 'corner@example.com', 'US'),
  (5, 'Studio Nord', 'nord@example.com', 'DE'), (6, 'Lakeside Inn', 'lake@example.com', 'US');
INSERT INTO products VALUES
  (1, 'Espresso beans, 1 kg', 'coffee', 2400), (2, 'Filter roast, 500 g', 'coffee', 1350),
  (3, 'Sencha, 100 g', 'tea', 900), (4, 'Assam, 250 g', 'tea', 1100),
  (5, 'Hand grinder', 'equipment', 6900), (6, 'Kettle', 'equipment', 4500),
  (7, 'Paper filters', 'equipment', 450), (8, 'Stoneware mug', 'tableware', 1200);
INSERT INTO orders VALUES
  (1, 1, '2026-01-05', 'shipped'), (2, 2, '2026-01-12', 'shipped'), (3, 3, '2026-01-20', 'shipped'),
  (4, 1, '2026-02-02', 'shipped'), (5, 4, '2026-02-09', 'cancelled'),
  (6, 5, '2026-02-17', 'shipped'), (7, 2, '2026-03-01', 'shipped'), (8, 1, '2026-03-03', 'shipped'),
  (9, 3, '2026-03-16', 'open'), (10, 4, '2026-03-24', 'open');
INSERT INTO order_items VALUES
  (1, 1, 6), (1, 8, 12), (2, 2, 4), (2, 3, 10), (2, 7, 5), (3, 1, 10), (4, 1, 8), (4, 4, 3),
  (5, 6, 1), (6, 2, 2), (6, 5, 1), (6, 8, 6), (7, 3, 12), (7, 6, 2), (8, 1, 8), (9, 1, 12),
  (9, 7, 4), (10, 2, 3), (10, 4, 2)`;
