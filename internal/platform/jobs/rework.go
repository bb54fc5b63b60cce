package jobs

import "github.com/riverqueue/river"

// rework is the queue of jobs that go over finished analyses again. It has one worker of its own, so that no upload waits for them.
const rework = "rework"

// Bulk is a number of waiting jobs that gives a job the lowest priority.
const Bulk = 32

type reworking struct{}

// InsertOpts implements river.JobArgsWithInsertOpts.
func (reworking) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: rework} }

// Reanalyse gives a finished analysis a further annotation.
type Reanalyse struct {
	reworking
	ReanalysisID int64 `json:"reanalysis_id"`
}

// Kind implements river.JobArgs.
func (Reanalyse) Kind() string { return "reanalyse" }

// Preview finds the cases that a release would affect.
type Preview struct {
	reworking
	PreviewID int64 `json:"preview_id"`
}

// Kind implements river.JobArgs.
func (Preview) Kind() string { return "preview_release" }

// FollowVerdicts opens tasks for the cases that the verdicts in a range of ids affect.
type FollowVerdicts struct {
	reworking
	First int64 `json:"first_id"`
	Last  int64 `json:"last_id"`
}

// Kind implements river.JobArgs.
func (FollowVerdicts) Kind() string { return "follow_verdicts" }

// Revalidate reruns one known case.
type Revalidate struct {
	reworking
	RevalidationID int64 `json:"revalidation_id"`
	AnalysisID     int64 `json:"analysis_id"`
}

// Kind implements river.JobArgs.
func (Revalidate) Kind() string { return "revalidate" }

// FindTwins lifts the judged alleles that the active releases have not lifted yet.
type FindTwins struct{ reworking }

// Kind implements river.JobArgs.
func (FindTwins) Kind() string { return "find_twins" }
