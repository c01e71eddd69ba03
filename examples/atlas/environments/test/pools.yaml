ingest_all_small_pool: {slots: 2}
ingest_all_large_pool: {slots: 1}
ingest_all_xlarge_pool: {slots: 1}
