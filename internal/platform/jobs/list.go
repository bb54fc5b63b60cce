package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/variantry/variantry/internal/platform/problem"
)

// Job is one that has not succeeded yet.
type Job struct {
	ID        int64     `json:"id"`
	Kind      string    `json:"kind"`
	State     string    `json:"state" enum:"waiting,running,retrying,failed"`
	Arguments string    `json:"arguments" doc:"JSON, with ids only"`
	Attempt   int       `json:"attempt"`
	Created   time.Time `json:"creation_timestamp"`
	Error     string    `json:"error,omitempty" doc:"Of the last attempt that failed"`
}

var states = map[rivertype.JobState]string{
	rivertype.JobStateAvailable: "waiting", rivertype.JobStateScheduled: "waiting", rivertype.JobStateRunning: "running",
	rivertype.JobStateRetryable: "retrying", rivertype.JobStateDiscarded: "failed",
}

// Counts returns the number of jobs in each State of a Job.
func (q *Queue) Counts(ctx context.Context) (map[string]int, error) {
	var rows []struct {
		State rivertype.JobState
		Jobs  int
	}
	err := q.leases.db.Select(ctx, &rows, `SELECT CAST(state AS TEXT) AS state, count(*) AS jobs FROM river_job WHERE state NOT IN ('completed', 'cancelled', 'pending') GROUP BY 1`)
	counts := map[string]int{"waiting": 0, "running": 0, "retrying": 0, "failed": 0}
	for _, row := range rows {
		counts[states[row.State]] += row.Jobs
	}
	return counts, err
}

// Unfinished returns the newest 50 jobs of each state: first those that need someone, and last those that wait.
func (q *Queue) Unfinished(ctx context.Context) ([]Job, error) {
	found := []Job{}
	for _, state := range []rivertype.JobState{
		rivertype.JobStateDiscarded, rivertype.JobStateRetryable, rivertype.JobStateRunning, rivertype.JobStateScheduled, rivertype.JobStateAvailable,
	} {
		list, err := q.client.JobList(ctx, river.NewJobListParams().States(state).OrderBy(river.JobListOrderByID, river.SortOrderDesc).First(50))
		if err != nil {
			return nil, err
		}
		for _, row := range list.Jobs {
			job := Job{ID: row.ID, Kind: row.Kind, State: states[state], Arguments: string(row.EncodedArgs), Attempt: row.Attempt, Created: row.CreatedAt}
			if len(row.Errors) > 0 {
				job.Error = row.Errors[len(row.Errors)-1].Error
			}
			found = append(found, job)
		}
	}
	return found, nil
}

// Retry has a job run now, with one more attempt if it has none left. One that is running goes on.
func (q *Queue) Retry(ctx context.Context, id int64) error {
	job, err := q.client.JobGet(ctx, id)
	if errors.Is(err, river.ErrNotFound) || err == nil && states[job.State] == "" {
		return problem.NotFound("unfinished job")
	} else if err == nil {
		_, err = q.client.JobRetry(ctx, id)
	}
	return err
}
