"""What only a real scheduler can show. Needs PostgreSQL's server programs, psycopg2 and asyncpg."""
