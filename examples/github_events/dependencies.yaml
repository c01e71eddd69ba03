get_files: [start]
create_tables: [start]
process: [get_files, create_tables]
end: [process]
