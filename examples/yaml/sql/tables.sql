-- The warehouse that the other queries expect.
CREATE TABLE events (game VARCHAR(64), day DATE, user_id INT, amount DECIMAL(10, 2));
CREATE TABLE userbase (game VARCHAR(64), day DATE, users INT, PRIMARY KEY (game, day));
CREATE TABLE retention (game VARCHAR(64), day DATE, returned INT, PRIMARY KEY (game, day));
CREATE TABLE bookings (game VARCHAR(64), day DATE, net DECIMAL(12, 2), currency CHAR(3), PRIMARY KEY (game, day));
