WRONG_ANSWERS = {
    "15.remember": [
        (' and topic == "allergy"', "", "Only allergies"),
        ("facts if fact in facts else ", "", "once"),
    ],
    "15.forget_guest": [
        ("while items :=", "if items :=", "ten items"),
        ('search(("guests", name))', 'search(("guests",))', "this guest's items only"),
    ],
    "15.briefing": [
        ("limit=k + 1", "limit=k", "not one of the k"),
        (" if allergy else others", "", "no allergy"),
    ],
}
