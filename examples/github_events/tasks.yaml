start: {type: dummy}

get_files:
  type: python
  python_callable: event_files.find_files
  op_kwargs: {folder: "{{ params.data_folder }}"}

create_tables: {type: sql, conn_id: &database my_postgres_conn, sql: tables.sql}

process:
  type: python
  python_callable: event_tables.load
  op_kwargs: {files: !output get_files, conn_id: *database}

end: {type: dummy}
