make_folder:  # A real pipeline would write to its lake instead: s3://lake/books/{{ ds }}
  type: bash
  bash_command: mktemp -d

convert:
  type: xml_to_avro
  element: book
  schema: book.avsc
  inputs: catalogue.xml
  output: "{{ ti.xcom_pull(task_ids='make_folder') }}/books"

reviews_per_author:
  type: python
  python_callable: book_reviews.per_author
  op_args: [!output convert.output]

remove_folder:
  type: python
  python_callable: shutil.rmtree
  op_args: [!output make_folder]
  teardown_of: make_folder
