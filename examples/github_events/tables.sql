CREATE TABLE IF NOT EXISTS actors (
    id int PRIMARY KEY,
    login text
);
CREATE TABLE IF NOT EXISTS events (
    id text PRIMARY KEY,
    type text,
    actor_id int CONSTRAINT fk_actor REFERENCES actors (id)
);
