// Package webhook tells the operator's systems of finished analyses and of signed and frozen reports. A delivery is queued
// in the transaction of its change, holds ids only, and is signed as standardwebhooks.com describes.
package webhook

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/jobs"
)

// Config is where deliveries go, and what signs them. The zero Config sends nothing.
type Config struct {
	Addresses []string
	Key       []byte
}

// NewConfig checks the operator's addresses and decodes their secret.
func NewConfig(addresses []string, secret string) (Config, error) {
	for _, address := range addresses {
		if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
			return Config{}, errors.New("--webhook is an address such as https://lims.example.org/variantry")
		}
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(strings.TrimSpace(secret), "whsec_"))
	if len(addresses) > 0 && (err != nil || len(key) < 24) {
		return Config{}, errors.New("--webhook needs VARIANTRY_WEBHOOK_SECRET, with at least 24 bytes in base64. Make one with: openssl rand -base64 32")
	}
	return Config{slices.Compact(slices.Sorted(slices.Values(addresses))), key}, nil
}

// Service queues and sends deliveries.
type Service struct {
	Config
	Jobs   *jobs.Queue
	Logger *slog.Logger
}

// endpoint stands for an address in the queue, because an address can hold a password.
func endpoint(address string) string {
	sum := sha256.Sum256([]byte(address))
	return hex.EncodeToString(sum[:8])
}

// Announce queues an event for each address. versionID is 0 unless it concerns a report.
func (s *Service) Announce(ctx context.Context, tx *database.Tx, event, analysisHash string, versionID int64) error {
	if len(s.Addresses) == 0 {
		return nil
	}
	job := jobs.Webhook{ID: "msg_" + database.NewHash(), Type: event, At: database.Now().Time}
	job.Data.AnalysisHash, job.Data.ReportVersionID = analysisHash, versionID
	err := tx.Get(ctx, &job.Data, `SELECT a.id AS analysisid, s.slug AS site FROM analyses a JOIN sites s ON s.id = a.site_id WHERE a.hash = ?`, analysisHash)
	for _, address := range s.Addresses {
		job.Endpoint = endpoint(address)
		err = errors.Join(err, s.Jobs.Add(ctx, tx, job))
	}
	return err
}

// Worker returns the worker of the queued deliveries. It drops those to an address that the operator has removed.
func (s *Service) Worker() river.Worker[jobs.Webhook] {
	return river.WorkFunc(func(ctx context.Context, job *river.Job[jobs.Webhook]) error {
		i := slices.IndexFunc(s.Addresses, func(address string) bool { return endpoint(address) == job.Args.Endpoint })
		if i < 0 {
			s.Logger.Warn("webhook dropped: its address is no longer set", "id", job.Args.ID)
			return nil
		}
		err := s.deliver(ctx, s.Addresses[i], job.Args)
		if err != nil {
			s.Logger.Warn("webhook failed", "id", job.Args.ID, "attempt", job.Attempt, "of", job.MaxAttempts, "error", err)
		}
		return err
	})
}

// client follows no redirect, so a signed event goes only where the operator said.
var client = &http.Client{Timeout: 15 * time.Second, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (s *Service) deliver(ctx context.Context, address string, job jobs.Webhook) error {
	body, err := json.Marshal(map[string]any{"type": job.Type, "timestamp": job.At, "data": job.Data})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	now := strconv.FormatInt(time.Now().Unix(), 10)
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "User-Agent": {"Variantry"},
		"Webhook-Id": {job.ID}, "Webhook-Timestamp": {now}, "Webhook-Signature": {Sign(s.Key, job.ID, now, body)},
	}
	response, err := client.Do(request)
	if err != nil {
		return fmt.Errorf("%s: %w", request.URL.Host, errors.Unwrap(err)) // without the whole address
	}
	_ = response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("%s answered %d", request.URL.Host, response.StatusCode)
	}
	return nil
}

// Sign returns the value of the Webhook-Signature header.
func Sign(key []byte, id, timestamp string, body []byte) string {
	mac := hmac.New(sha256.New, key)
	mac.Write(append([]byte(id+"."+timestamp+"."), body...))
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}
