#include "codec/yaml.h"
#include "support/support.h"

static surf_status decode(const char *text, doc_node *root, surf_error *err) {
    return doc_decode((surf_bytes){(const uint8_t *)text, strlen(text)}, false, test_arena(), root,
                      err);
}

Test(yaml_codec, each_slip_is_refused_at_its_line_with_advice) {
    static const struct {
        const char *text;
        uint32_t line;
        const char *word;
    } cases[] = {
        {"a: 1\nb: 2\nc: caf\xe9 x\n", 3, "UTF-8"},
        {"a:\n\tb: 1\n", 2, "tab"},
        {"a:\n-\tb\n", 2, "tab"},
        {"a: 1\nb: 2\na: 3\n", 3, "line 1"},
        {"a: *gone\n", 1, "alias"},
        {"a: &a [*a]\n", 1, "alias"},
        {"a: [\n  \"#000000\",\n  #ff8800,\n  \"#ffffff\"]\n", 3, "quotes"},
        {"\xc3\xa4: {color: #ff8800}\n", 1, "reads this colour"},
        {"a: \"tex\\new.png\"\n", 1, "with /"},
        {"a: \"tex\\01.png\"\n", 1, "with /"},
        {"a: \"C:\\Users\"\n", 1, "with /"},
        {"a: *.png\n", 1, "quotes"},
        {"a: {name}.png\n", 1, "quotes"},
        {"a: !thing 1\n", 1, "tag"},
        {"[a]: 1\n", 1, "key"},
        {"a: 1\n---\nb: 2\n", 3, "second document"},
        {"a: {<<: 1}\n", 1, "mapping"},
        {"# nothing\n", 1, "empty"},
    };
    for (size_t i = 0; i < SURF_COUNT(cases); i++) {
        doc_node root;
        surf_error err = {0};
        cr_expect(decode(cases[i].text, &root, &err) && err.line == cases[i].line &&
                      strstr(err.message, cases[i].word),
                  "%s gave line %u: %s", cases[i].text, err.line, err.message);
    }
    doc_node root;
    MUST_FAIL(
        doc_decode((surf_bytes){(const uint8_t *)"a\0:\0", 4}, false, test_arena(), &root, &err),
        "UTF-16");
}

Test(yaml_codec, comments_that_only_look_like_colours_are_comments) {
    doc_node root;
    MUST(decode("#facade\na: [\"x #ff8800\", # not #ff8800\n 2] #decade\n", &root, &err));
    cr_expect_eq(doc_get(&root, "a")->count, 2);
}

Test(yaml_codec, own_keys_beat_merged_ones_and_earlier_beat_later) {
    doc_node root;
    MUST(decode("x: &x {a: 1, b: 1}\ny: &y {b: 2, c: 2}\nz: {<<: [*x, *y], a: 3}\n", &root, &err));
    const doc_node *z = doc_get(&root, "z");
    cr_assert_eq(z->count, 3);
    cr_expect(*doc_get(z, "a")->text == '3' && *doc_get(z, "b")->text == '1' &&
              *doc_get(z, "c")->text == '2');
    cr_expect(doc_get(z, "c")->line == 2 && doc_get(z, "c")->column == 17);
}

Test(yaml_codec, depth_and_alias_growth_are_capped) {
    doc_node root;
    char deep[200] = "";
    memset(deep, '[', 64);
    memset(deep + 64, ']', 64);
    MUST(decode(deep, &root, &err));
    MUST_FAIL(decode(surf_arena_printf(test_arena(), "a: %s", deep), &root, &err), "64 levels");
    MUST_FAIL(
        decode(surf_arena_printf(test_arena(), "a: &a %.126s\nb: [*a]", deep + 1), &root, &err),
        "64 levels");
    const char *text = "a0: &a0 [1, 1]\n";
    for (int n = 1; n < 24; n++)
        text =
            surf_arena_printf(test_arena(), "%sa%d: &a%d [*a%d, *a%d]\n", text, n, n, n - 1, n - 1);
    MUST_FAIL(decode(text, &root, &err), "aliases add");
}
