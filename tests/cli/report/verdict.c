#include "report/verdict.h"
#include "support/support.h"

#define AWKWARD "<b>\"é\"&'\x01\xff\xed\xa0\x80\xe2\x82"

static const verdict verdicts[] = {
    {VERDICT_SAME, "one.yaml", "a.png", .seconds = 0.25},
    {VERDICT_DIFFERENT, AWKWARD, AWKWARD, AWKWARD, .seconds = 0.5},
    {VERDICT_ERROR, AWKWARD, "job", "broke", .seconds = 0},
};

Test(verdict, junit_is_well_formed_whatever_the_names_hold) {
    surf_buffer xml = {0};
    verdict_junit(&xml, verdicts, SURF_COUNT(verdicts));
    test_write("j.xml", xml.data, xml.size);
    surf_buffer_free(&xml);
    const char *query = "concat(count(//testsuite), /*/@tests, /*/@failures, /*/@errors, \" \", "
                        "/*/@time, substring(//testcase[failure]/@name, 1, 8))";
    const char *found = test_shell_ok("printf %%s \"$(xmllint --xpath '%s' j.xml)\"", query).out;
    cr_expect_str_eq(found, "2311 0.750<b>\"é\"&'");
}

Test(verdict, names_stay_text_in_the_page) {
    surf_buffer html = {0};
    verdict_html(&html, verdicts, SURF_COUNT(verdicts), AWKWARD);
    cr_expect_null(strstr((char *)html.data, "<b>"));
    cr_expect_not_null(strstr((char *)html.data, "<h2>&lt;b&gt;&quot;é&quot;&amp;&#39;"));
    cr_expect_not_null(strstr((char *)html.data, "2 of 3 checks failed"));
    surf_buffer_free(&html);
}
