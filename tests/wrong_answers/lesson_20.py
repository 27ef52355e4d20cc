WRONG_ANSWERS = {
    "20.sturdy": [
        (", retry_on=will_pass", "", "Pass retry_on"),
        ("== 429", ">= 400", "wrong key"),
        (" timeout=seconds,", "", "node's timeout"),
        (", error_handler=give_up", "", "error_handler"),
    ],
    "20.start_or_resume": [
        (".created_at is not None", ".next", "finished thread"),
        ("None if has_begun else inputs", "inputs", "passing None"),
    ],
    "20.idempotent": [
        ("item != first_item", "False", "compare it"),
        ("    def once", "    book = {}\n\n    def once", "everything in `book`"),
    ],
}
