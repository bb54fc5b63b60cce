// Package client drives the API as a script would, for the tests and the benchmark.
package client

import (
	"bytes"
	"context"
	"crypto/md5"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/problem"
)

// Object is a JSON body.
type Object = map[string]any

// Client is one browser's worth of cookies.
type Client struct {
	// Origin is the server's scheme and host.
	Origin string
	http   *http.Client
}

// New returns a client that is not signed in.
func New(origin string) *Client {
	jar, _ := cookiejar.New(nil)
	return &Client{origin, &http.Client{Jar: jar}}
}

// Cookie returns a cookie's value.
func (c *Client) Cookie(name string) string {
	origin, _ := url.Parse(c.Origin)
	for _, cookie := range c.http.Jar.Cookies(origin) {
		if cookie.Name == name {
			return cookie.Value
		}
	}
	return ""
}

// Send makes a request to a path below the API's prefix, to one that starts with a slash, or to a whole address. An answer
// that is not a success is a *problem.Problem.
func (c *Client) Send(ctx context.Context, method, path string, header http.Header, body []byte) ([]byte, http.Header, error) {
	if strings.HasPrefix(path, "/") {
		path = c.Origin + path
	} else if !strings.HasPrefix(path, "http") {
		path = c.Origin + api.Prefix + path
	}
	request, err := http.NewRequestWithContext(ctx, method, path, bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	maps.Copy(request.Header, header)
	response, err := c.http.Do(request)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode < http.StatusBadRequest {
		return answer, response.Header, err
	}
	refusal := &problem.Problem{Status: response.StatusCode, Detail: string(answer)}
	_ = json.Unmarshal(answer, refusal)
	return nil, response.Header, refusal
}

// Call sends JSON with the CSRF header. route is a method and a path. into may be nil, or a *[]byte for a file.
func (c *Client) Call(ctx context.Context, route string, body, into any) (err error) {
	var content []byte
	if body != nil {
		if content, err = json.Marshal(body); err != nil {
			return err
		}
	}
	header := http.Header{"Content-Type": {"application/json"}}
	header.Set(api.CSRFHeader, c.Cookie(api.CSRFCookie))
	method, path, _ := strings.Cut(route, " ")
	answer, _, err := c.Send(ctx, method, path, header, content)
	if file, ok := into.(*[]byte); ok {
		*file = answer
	} else if err == nil && into != nil {
		err = json.Unmarshal(answer, into)
	}
	return err
}

// SignIn fetches the CSRF cookie and signs in. Like a user who is at work, the client extends its session until ctx ends.
func (c *Client) SignIn(ctx context.Context, username, password string) error {
	if err := c.Call(ctx, "GET logged_in/", nil, nil); err != nil {
		return err
	}
	go func() {
		for ticks := time.Tick(2 * time.Minute); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				_ = c.Call(ctx, "GET extend_session/", nil, nil) // the server may be between two lives
			}
		}
	}()
	return c.Call(ctx, "POST login/", Object{"username": username, "password": password}, nil)
}

// StartUpload starts a germline VCF upload and announces one file.
func (c *Client) StartUpload(ctx context.Context, run, assembly, fileName string, size int) (object upload.StorageObject, err error) {
	var started upload.Upload
	err = c.Call(ctx, "POST upload/", Object{"run_name": run, "analysis_type": "germline_vcf", "genome_version": assembly}, &started)
	if err == nil {
		err = c.Call(ctx, "POST storage_objects/", Object{"upload_id": started.ID, "file_name": fileName, "size": size}, &object)
	}
	return object, err
}

// Address returns a part's signed address.
func (c *Client) Address(ctx context.Context, objectID int64, number int) (string, error) {
	var addresses []upload.PartAddress
	if err := c.Call(ctx, fmt.Sprintf("POST storage_objects/%d/multipart_urls/", objectID), Object{"part_numbers": []int{number}}, &addresses); err != nil {
		return "", err
	}
	return addresses[0].URL, nil
}

// ContentMD5 returns the header that goes with a part.
func ContentMD5(part []byte) http.Header {
	sum := md5.Sum(part)
	return http.Header{"Content-Md5": {base64.StdEncoding.EncodeToString(sum[:])}}
}

// SendParts sends a file's parts, the last one first, and joins them.
func (c *Client) SendParts(ctx context.Context, object *upload.StorageObject, content []byte) error {
	var sent []upload.SentPart
	for i, part := range slices.Backward(slices.Collect(slices.Chunk(content, int(object.PartSize)))) {
		address, err := c.Address(ctx, object.ID, i+1)
		if err != nil {
			return err
		}
		_, header, err := c.Send(ctx, http.MethodPut, address, ContentMD5(part), part)
		if err != nil {
			return err
		}
		sent = append(sent, upload.SentPart{PartNumber: i + 1, ETag: header.Get("ETag")})
	}
	return c.Call(ctx, fmt.Sprintf("PUT storage_objects/%d/completion/", object.ID), Object{"parts": sent}, object)
}

// Analyse has a complete file checked, and starts an analysis of each of its samples.
func (c *Client) Analyse(ctx context.Context, objectID int64) ([]analysis.Analysis, error) {
	var sequences []upload.Sequence
	err := c.Call(ctx, "POST sequence/", Object{"storage_object_id": objectID}, &sequences)
	analyses := make([]analysis.Analysis, len(sequences))
	for i := 0; i < len(sequences) && err == nil; i++ {
		err = c.Call(ctx, "POST sma/", Object{"sequence_id": sequences[i].ID}, &analyses[i])
	}
	return analyses, err
}

// Upload takes one file through the whole protocol.
func (c *Client) Upload(ctx context.Context, run, assembly string, content []byte) ([]analysis.Analysis, error) {
	object, err := c.StartUpload(ctx, run, assembly, "sample.vcf.gz", len(content))
	if err == nil {
		err = c.SendParts(ctx, &object, content)
	}
	if err != nil {
		return nil, err
	}
	return c.Analyse(ctx, object.ID)
}

// Await polls an analysis, for at most five minutes, until it has reached a state or a later one.
func (c *Client) Await(ctx context.Context, hash string, state analysis.State) (a analysis.Analysis, err error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	for {
		if err := c.Call(ctx, "GET analyses/"+hash+"/", nil, &a); err != nil || a.State >= state {
			return a, err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// NewestRunFiles returns the files of the site's latest run.
func (c *Client) NewestRunFiles(ctx context.Context) (files []upload.File, err error) {
	var runs api.List[analysis.Run]
	if err = c.Call(ctx, "GET runs/", nil, &runs); err == nil && runs.Count > 0 {
		err = c.Call(ctx, "GET runs/"+runs.Results[0].Hash+"/files/", nil, &files)
	}
	return files, err
}
