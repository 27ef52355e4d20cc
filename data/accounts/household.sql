-- Lesson 24's database. Every name and price is invented.
CREATE TABLE suppliers (id INTEGER PRIMARY KEY, name TEXT, town TEXT);
CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, price REAL, supplier_id INTEGER REFERENCES suppliers);
CREATE TABLE orders (id INTEGER PRIMARY KEY, day TEXT /* as 2025-03-31 */, ordered_by TEXT /* cook, gardener or butler */);
CREATE TABLE order_lines (order_id INTEGER REFERENCES orders, product_id INTEGER REFERENCES products, quantity INTEGER);

INSERT INTO suppliers VALUES
    (1, 'Hill Farm', 'Bristol'),
    (2, 'Sato Tea', 'Gotham'),
    (3, 'Green Tools', 'Gotham'),
    (4, 'Harbor Fish', 'Dover');

INSERT INTO products VALUES
    (1, 'eggs', 3.5, 1),
    (2, 'butter', 4.0, 1),
    (3, 'honey', 7.0, 1),
    (4, 'cheese', 12.0, 1),
    (5, 'green tea', 6.0, 2),
    (6, 'black tea', 5.0, 2),
    (7, 'coffee', 9.0, 2),
    (8, 'seeds', 2.5, 3),
    (9, 'gloves', 8.0, 3),
    (10, 'salmon', 18.0, 4),
    (11, 'lobster', 32.0, 4);

INSERT INTO orders VALUES
    (1, '2025-01-06', 'cook'),
    (2, '2025-01-20', 'butler'),
    (3, '2025-02-03', 'cook'),
    (4, '2025-02-14', 'cook'),
    (5, '2025-02-24', 'gardener'),
    (6, '2025-03-03', 'cook'),
    (7, '2025-03-10', 'gardener'),
    (8, '2025-03-17', 'butler'),
    (9, '2025-03-31', 'cook');

INSERT INTO order_lines VALUES
    (1, 1, 6), (1, 2, 2), (1, 10, 1),
    (2, 5, 3), (2, 7, 2),
    (3, 1, 4), (3, 4, 1),
    (4, 10, 4), (4, 2, 3), (4, 3, 1),
    (5, 8, 12), (5, 9, 2),
    (6, 1, 8), (6, 3, 2),
    (7, 8, 5),
    (8, 6, 4), (8, 5, 1), (8, 7, 3),
    (9, 1, 5), (9, 4, 2), (9, 10, 2);
