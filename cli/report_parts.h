/* What the reports of a training and of a study are made of. */
#ifndef CLI_REPORT_PARTS_H
#define CLI_REPORT_PARTS_H
#include "learner/inline/model.h"
#include "learner/inline/outcomes.h"
#include "learner/replay/store.h"
#include "plots/page.h"
#include "runner/statistics.h"

/* What one training's folder holds. All of it lives in the buffer's arena. */
typedef struct TrainingRecord {
    const char *name;
    ReplayBuffer buffer;
    StoreFacts facts;
    bool is_paper;
    Model model;           /* Set by the caller: the weights whose curves are to be drawn. */
    SiteOutcomes outcomes; /* Empty until the training has ended. */
} TrainingRecord;

/* Each is a whole page, in the file of its name. */
bool report_training(Page *page, const char *folder, Error *err);
bool report_study(Page *page, const char *folder, Error *err);
bool report_plans(Page *page, const char *folder, Error *err);

/* report_trials.c */
bool report_load_record(const char *folder, TrainingRecord *record, Error *err);
/* Two cells: the speedup and its interval. */
void report_put_estimate(Page *page, Estimate estimate);
/* Speedup by trial, the error and the noise. `heading` is the style of their titles. */
void report_put_trials(Page *page, const TrainingRecord *record, Style heading);
void report_put_setup(Page *page, const TrainingRecord *record, Style heading);

/* report_sites.c */
/* A chart for each attribute, with a curve for each record over a histogram of all their sites. */
void report_put_attributes(Page *page, const TrainingRecord *records, size_t count);
/* The sites that mattered most, and the hottest that were refused. */
void report_put_sites(Page *page, const TrainingRecord *record, Style heading);
#endif
