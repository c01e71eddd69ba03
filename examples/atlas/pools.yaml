ingest_all_small_pool: {slots: 4, description: Small ingest batches}
ingest_all_large_pool: {slots: 2, description: Large ingest batches}
ingest_all_xlarge_pool: {slots: 3, description: Extra-large datasets}
