#include "learner/plan/svm.h"

#include "support/decimal.h"

#include <ctype.h>
#include <linear.h>

/* The defaults of liblinear-train. */
static const double tolerance = 0.1;

/* Room for the features, the bias and the end. */
typedef struct Nodes {
    struct feature_node items[FEATURE_COUNT + 2];
} Nodes;

/* Only those below `count` that are not 0, numbered from 1. */
static Nodes nodes_of(const Coding *coding, const Features *features, int count, double bias)
{
    Nodes nodes;
    struct feature_node *next = nodes.items;
    for (int f = 0; f < count; f++) {
        double value = rank_scale(coding, features, (Feature)f);
        if (value != 0)
            *next++ = (struct feature_node){f + 1, value};
    }
    if (bias >= 0)
        *next++ = (struct feature_node){count + 1, bias};
    *next = (struct feature_node){-1, 0};
    return nodes;
}

static size_t weight_count(const Svm *svm)
{
    return (size_t)svm->classes * (size_t)(svm->features + (svm->bias >= 0));
}

static void say_nothing(const char *text)
{
    (void)text;
}

Svm svm_train(Arena *arena, const DataSet *set, double cost)
{
    Svm svm = {.bias = 1};
    uint32_t count = set->instances.count;
    if (count == 0)
        return svm;
    for (int f = 0; f < FEATURE_COUNT;
         f++) /* The stock tool counts up to the last that it meets. */
        svm.features =
            set->coding.most.values[f] > set->coding.least.values[f] ? f + 1 : svm.features;
    Arena scratch = {0};
    Nodes *rows = ARENA_ARRAY(&scratch, Nodes, count);
    struct problem problem = {.l = (int)count,
                              .n = svm.features + 1,
                              .y = ARENA_ARRAY(&scratch, double, count),
                              .x = ARENA_ARRAY(&scratch, struct feature_node *, count),
                              .bias = svm.bias};
    for (uint32_t i = 0; i < count; i++) {
        rows[i] = nodes_of(&set->coding, set->instances.items[i].features, svm.features, svm.bias);
        problem.x[i] = rows[i].items;
        problem.y[i] = set->instances.items[i].label;
    }
    set_print_string_function(say_nothing);
    /* The solver shuffles by rand(), and must repeat itself. */
    /* NOLINTNEXTLINE(cert-msc32-c,cert-msc51-cpp) */
    srand(1);
    struct model *model =
        train(&problem, &(struct parameter){.solver_type = MCSVM_CS, .eps = tolerance, .C = cost});
    svm.classes = model->nr_class;
    svm.labels = arena_copy(arena, model->label, (size_t)svm.classes * sizeof(int));
    svm.weights = arena_copy(arena, model->w, weight_count(&svm) * sizeof(double));
    free_and_destroy_model(&model);
    arena_destroy(&scratch);
    return svm;
}

int svm_predict(const Svm *svm, const Coding *coding, const Features *features)
{
    if (svm->classes == 0)
        return 1;
    struct model model = {.param = {.solver_type = MCSVM_CS},
                          .nr_class = svm->classes,
                          .nr_feature = svm->features,
                          .w = svm->weights,
                          .label = svm->labels,
                          .bias = svm->bias};
    Nodes nodes = nodes_of(coding, features, svm->features, svm->bias);
    double scores[RANK_MOST_LABELS];
    return (int)predict_values(&model, nodes.items, scores);
}

void svm_write_instances(const DataSet *set, Buffer *out)
{
    for (uint32_t i = 0; i < set->instances.count; i++) {
        const Instance *instance = &set->instances.items[i];
        Nodes nodes = nodes_of(&set->coding, instance->features, FEATURE_COUNT, -1);
        buffer_printf(out, "%d", instance->label);
        for (const struct feature_node *node = nodes.items; node->index > 0; node++)
            buffer_printf(out, " %d:%s", node->index, decimal_of(node->value).text);
        buffer_printf(out, "\n");
    }
}

void svm_write(const Svm *svm, Buffer *out)
{
    buffer_printf(out, "solver_type MCSVM_CS\nnr_class %d\nlabel", svm->classes);
    for (int i = 0; i < svm->classes; i++)
        buffer_printf(out, " %d", svm->labels[i]);
    buffer_printf(out, "\nnr_feature %d\nbias %s\nw\n", svm->features, decimal_of(svm->bias).text);
    for (size_t i = 0; i < weight_count(svm); i++)
        buffer_printf(out, "%s%s", decimal_of(svm->weights[i]).text,
                      (i + 1) % (size_t)svm->classes == 0 ? "\n" : " ");
}

/* LIBLINEAR's own reader takes only a path, and trusts the sizes that it reads. */
typedef struct Scanner {
    const char *at;
    const char *wanted; /* NULL, or what was first found missing. */
} Scanner;

static void fail(Scanner *in, const char *wanted)
{
    in->wanted = in->wanted != NULL ? in->wanted : wanted;
}

static void take_word(Scanner *in, const char *word)
{
    in->at += strspn(in->at, " \t\r\n");
    size_t length = strlen(word);
    if (strncmp(in->at, word, length) == 0 && isspace((unsigned char)in->at[length]))
        in->at += length;
    else
        fail(in, word);
}

/* A blank must follow, or the number may have been cut short. */
static double take_number(Scanner *in, const char *what, double least, double most)
{
    char *end = NULL;
    double number = strtod(in->at, &end);
    if (end == in->at || !isspace((unsigned char)*end) || !(number >= least && number <= most)) {
        fail(in, what);
        return least;
    }
    in->at = end;
    return number;
}

bool svm_parse(Arena *arena, const char *text, uint32_t label_count, Svm *svm, Error *err)
{
    const double largest = 1e100;
    Scanner in = {.at = text};
    take_word(&in, "solver_type");
    take_word(&in, "MCSVM_CS");
    take_word(&in, "nr_class");
    svm->classes = (int)take_number(&in, "a number of classes up to 64", 0, RANK_MOST_LABELS);
    svm->labels = ARENA_ARRAY(arena, int, svm->classes);
    take_word(&in, "label");
    for (int i = 0; i < svm->classes; i++)
        svm->labels[i] = (int)take_number(&in, "a label that labels.csv lists", 1, label_count);
    take_word(&in, "nr_feature");
    svm->features = (int)take_number(&in, "a number of features up to 71", 0, FEATURE_COUNT);
    take_word(&in, "bias");
    svm->bias = take_number(&in, "the bias", -largest, largest);
    take_word(&in, "w");
    svm->weights = ARENA_ARRAY(arena, double, weight_count(svm));
    for (size_t i = 0; i < weight_count(svm); i++)
        svm->weights[i] = take_number(&in, "another weight", -largest, largest);
    if (in.at[strspn(in.at, " \t\r\n")] != '\0')
        fail(&in, "the end");
    return in.wanted == NULL ||
           error_set(err, "expected %s; it is damaged, or no model of `liblinear-train -s 4`",
                     in.wanted);
}
