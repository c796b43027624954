/* When the plans leave too little to C2. */
#include "learner/plan/jit.h"

#include <criterion/criterion.h>

Test(jit, c2_stays_for_more_than_half_of_the_samples_counted_once)
{
    Modifier c2 = modifier_switch(SWITCH_C2);
    /* A caller and the callee that it inlines share 30% of the run. */
    PlanSubject items[] = {{.is_jitted = true, .share = 0.3, .times = {.frame = 30}},
                           {.is_jitted = true, .share = 0.3, .times = {.own = 30}},
                           {.is_jitted = true, .times = {.own = 70, .frame = 70}, .modifier = c2}};
    PlanSubjects subjects = {.items = items, .count = COUNT_OF(items)};
    cr_expect(jit_needs_no_c2(subjects, c2));
    cr_expect_not(jit_needs_no_c2(subjects, 0), "the methods with no samples keep C2");
    items[0].times.frame = 71;
    cr_expect_not(jit_needs_no_c2(subjects, c2));
    items[0].times.frame = 30;
    items[1].times.own = 71;
    cr_expect_not(jit_needs_no_c2(subjects, c2));
}
