-- One row. The id tells this database from one that was made anew.
CREATE TABLE mindlog.meta (
    version integer NOT NULL,
    id      text    NOT NULL DEFAULT gen_random_uuid()
);
INSERT INTO mindlog.meta (version) VALUES (0);

-- What one machine shares of one project. Each push updates this row in the
-- transaction that adds its events, so a feed's events become visible in order.
CREATE TABLE mindlog.feeds (
    id      integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project text    NOT NULL,
    machine text    NOT NULL CHECK (machine ~ '^[a-z0-9-]{1,64}$'),
    origin  text    NOT NULL,
    author  text    NOT NULL CHECK (length(author) <= 200),
    owner   name    NOT NULL DEFAULT current_user,
    -- The number of the last event. Numbers hold only within an epoch.
    head    bigint  NOT NULL DEFAULT 0,
    epoch   uuid    NOT NULL DEFAULT gen_random_uuid(),
    -- The count of pushes and a random mark of the last, which show the machine
    -- whether the database has gone back or a copy of itself has pushed.
    pushes  bigint  NOT NULL DEFAULT 0,
    stamp   text    NOT NULL DEFAULT '',
    -- How far into its own log the machine has got.
    cursors jsonb   NOT NULL DEFAULT '{}',
    UNIQUE (project, machine)
);

-- The latest record of each event. A row without a time lists erased ids.
CREATE TABLE mindlog.events (
    number  bigint  NOT NULL,
    at      timestamptz,
    feed    integer NOT NULL REFERENCES mindlog.feeds ON DELETE CASCADE,
    -- The bytes of the body and its blobs, uncompressed.
    size    integer NOT NULL CHECK (size BETWEEN octet_length(body) AND 33554432),
    id      text    COLLATE "C" NOT NULL CHECK (octet_length(id) <= 256),
    session text    NOT NULL CHECK (octet_length(session) <= 4096),
    blobs   text[]  NOT NULL,
    body    bytea   NOT NULL,
    PRIMARY KEY (feed, number),
    UNIQUE (feed, id)
);

-- Long texts, compressed, under their hash. Each feed has its own, so that no
-- machine can spoil or keep alive another's.
CREATE TABLE mindlog.blobs (
    feed integer NOT NULL REFERENCES mindlog.feeds ON DELETE CASCADE,
    hash text    COLLATE "C" NOT NULL,
    body bytea   NOT NULL CHECK (octet_length(body) <= 33554432),
    PRIMARY KEY (feed, hash)
);
ALTER TABLE mindlog.blobs ALTER body SET STORAGE EXTERNAL;

-- USAGE on the schema, which nobody has until it is granted, is the one gate.
REVOKE ALL ON SCHEMA mindlog FROM PUBLIC;
GRANT SELECT ON mindlog.meta TO PUBLIC;
GRANT SELECT, INSERT, UPDATE, DELETE ON mindlog.feeds, mindlog.events, mindlog.blobs TO PUBLIC;

ALTER TABLE mindlog.feeds ENABLE ROW LEVEL SECURITY;
ALTER TABLE mindlog.events ENABLE ROW LEVEL SECURITY;
ALTER TABLE mindlog.blobs ENABLE ROW LEVEL SECURITY;
CREATE POLICY read_all ON mindlog.feeds FOR SELECT USING (true);
CREATE POLICY read_all ON mindlog.events FOR SELECT USING (true);
CREATE POLICY read_all ON mindlog.blobs FOR SELECT USING (true);
CREATE POLICY write_own ON mindlog.feeds USING (owner = current_user);
CREATE POLICY write_own ON mindlog.events USING (EXISTS (SELECT FROM mindlog.feeds f WHERE f.id = feed AND f.owner = current_user));
CREATE POLICY write_own ON mindlog.blobs USING (EXISTS (SELECT FROM mindlog.feeds f WHERE f.id = feed AND f.owner = current_user));
