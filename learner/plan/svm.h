/* One level's SVM, over LIBLINEAR. Its files are those of LIBLINEAR's own tools. */
#ifndef LEARNER_PLAN_SVM_H
#define LEARNER_PLAN_SVM_H
#include "learner/plan/rank.h"
#include "support/buffer.h"

typedef struct Svm {
    int classes, features;
    double bias; /* The value of a further, constant feature; below 0 if there is none. */
    int *labels;
    double *weights; /* A row for each feature and for the bias, and a column for each class. */
} Svm;

/* As `liblinear-train -s 4 -B 1 -c COST` does. With no instances it always answers label 1. */
Svm svm_train(Arena *arena, const DataSet *set, double cost);
int svm_predict(const Svm *svm, const Coding *coding, const Features *features);
void svm_write_instances(const DataSet *set, Buffer *out);
void svm_write(const Svm *svm, Buffer *out);
/* Its labels must be from 1 to `label_count`. */
bool svm_parse(Arena *arena, const char *text, uint32_t label_count, Svm *svm, Error *err);
#endif
