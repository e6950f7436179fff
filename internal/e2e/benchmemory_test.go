package e2e

import (
	"fmt"
	"image"
	"io"
	"maps"
	"mime/multipart"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "semel/internal/shoptest"
	. "semel/internal/testkit"
	"semel/orders"
)

const (
	formType   = "application/x-www-form-urlencoded"
	photosPath = "/admin/products/mug/photos"
)

// memoryShop is a new shop with a signed-in owner.
type memoryShop struct {
	*benchShop

	cookie string
}

// peak gives the most memory that a new shop has held by the end of some work, which returns the statuses that it got.
func peak(b *testing.B, name string, work func(s memoryShop) []int) {
	b.Run(name, func(b *testing.B) {
		s := memoryShop{benchShop: openBenchShop(b)}
		s.cookie = s.signIn()
		statuses := map[int]int{}
		took := timed(func() {
			for _, status := range work(s) {
				statuses[status]++
			}
		})
		var answers []string
		for _, status := range slices.Sorted(maps.Keys(statuses)) {
			answers = append(answers, fmt.Sprint(statuses[status], " × ", status))
		}
		figure(name, "%d MiB, %.1f s; %s", s.mebibytes("VmHWM"), took.Seconds(), strings.Join(answers, ", "))
	})
}

// signIn makes the first user, and then restarts the shop, so that hashing the password does not count.
func (s memoryShop) signIn() (cookie string) {
	link := strings.TrimPrefix(s.nextLink(), s.URL)
	form := NewVisitor(s.URL).Open(link)
	s.cookie, _, _ = strings.Cut(form.Header.Get("Set-Cookie"), ";")
	fields := form.Fill(link, "email", OwnerEmail, "password", OwnerPassword, "password_again", OwnerPassword)
	_, header := s.post(link, formType, fields.Encode())
	cookie, _, _ = strings.Cut(header.Get("Set-Cookie"), ";")
	s.restart()
	return cookie
}

// post follows no redirect, and waits for as long as it takes.
func (s memoryShop) post(path, mediaType, body string) (status int, _ http.Header) {
	request := Must(http.NewRequestWithContext(s.b.Context(), http.MethodPost, s.URL+path, strings.NewReader(body)))
	request.Header = http.Header{"Content-Type": {mediaType}, "Cookie": {s.cookie}}
	response, err := http.DefaultTransport.RoundTrip(request)
	OK(s.b, err)
	defer response.Body.Close()
	Must(io.Copy(io.Discard, response.Body))
	return response.StatusCode, response.Header
}

func (s memoryShop) postAtOnce(count int, path, body string) []int {
	return AtOnce(count, func(int) int {
		status, _ := s.post(path, formType, "idempotency_key="+orders.NewID()+"&"+body)
		return status
	})
}

// uploading returns the work of sending some files in one form, in several tabs at once. They have to be taken.
func uploading(tabs int, files ...[]byte) func(memoryShop) []int {
	return func(s memoryShop) []int {
		return AtOnce(tabs, func(int) int {
			var body strings.Builder
			form := multipart.NewWriter(&body)
			OK(s.b, form.WriteField("idempotency_key", orders.NewID()))
			for _, content := range files {
				Must(Must(form.CreateFormFile("file", "photo")).Write(content))
			}
			OK(s.b, form.Close())
			status, header := s.post(photosPath, form.FormDataContentType(), body.String())
			Equal(s.b, "it leads to the product", strings.Contains(header.Get("Location"), "done=stored"), true)
			return status
		})
	}
}

func padded(content []byte, mebibytes int) []byte {
	return append(content, make([]byte, mebibytes<<20-len(content))...)
}

// BenchmarkMemoryOfPhotos sends each kind at about the largest size that is taken.
func BenchmarkMemoryOfPhotos(b *testing.B) {
	phone, progressive := GreyJPEG(Baseline, 5712, 4284, HalfColour), GreyJPEG(Progressive, 4200, 3100, HalfColour)
	peak(b, "A phone's JPEG of 24 megapixels and 20 MiB", uploading(1, padded(phone, 20)))
	peak(b, "A JPEG of 30 megapixels and 8 MiB in full colour", uploading(1, padded(GreyJPEG(Baseline, 5477, 5477, FullColour), 8)))
	peak(b, "A progressive JPEG of 13 megapixels", uploading(1, progressive))
	peak(b, "A CMYK JPEG of 12 megapixels", uploading(1, GreyJPEG(Baseline, 3500, 3500, CMYK)))
	peak(b, "A clear PNG of 24 megapixels", uploading(1, EncodePNG(image.NewNRGBA(image.Rect(0, 0, 4970, 4970)))))
	peak(b, "A 16-bit PNG of 12 megapixels", uploading(1, EncodePNG(image.NewNRGBA64(image.Rect(0, 0, 3510, 3510)))))
	twelve := padded(GreyJPEG(Baseline, 4032, 3024, HalfColour), 3)
	peak(b, "Twenty JPEGs of 12 megapixels in one form", uploading(1, slices.Repeat([][]byte{twelve}, 20)...))
	noisy := NoisyPNG()
	peak(b, "Three forms at once, each of three PNGs of noise and that progressive JPEG", uploading(3, noisy, noisy, noisy, progressive))
}

func calling(count int, call, body string) func(memoryShop) []int {
	return func(s memoryShop) []int {
		return AtOnce(count, func(int) int { return s.api.Do(call, body, orders.NewID()).Status })
	}
}

func emptyLines(count int) string { return `{"lines": [` + strings.Repeat("{},", count-1) + `{}]}` }

// fields returns some empty fields with names of their own, and one that fills the form up to some size.
func fields(count, size int) string {
	values := url.Values{}
	for i := range count - 1 {
		values.Set(strconv.Itoa(i), "")
	}
	text := values.Encode() + "&name="
	return text + strings.Repeat(`"`, size-len(text)-100)
}

// BenchmarkMemoryOfBodies sends the costliest bodies that are parsed: the largest that take a turn, and the largest that need none.
func BenchmarkMemoryOfBodies(b *testing.B) {
	peak(b, "An order of 300,000 empty lines", calling(1, "POST /orders", emptyLines(300_000)))
	peak(b, "The largest product", calling(1, "PUT /products/large", LargestProduct()))
	peak(b, "32 orders at once of 24,000 empty lines", calling(32, "POST /orders", emptyLines(24_000)))
	peak(b, "32 orders at once of 50,000 numbers for lines", calling(32, "POST /orders", `{"lines": [`+strings.Repeat("0,", 49_990)+`0]}`))
	peak(b, "32 orders at once of 1 MiB that has to be escaped", calling(32, "POST /orders", OrderBody(strings.Repeat("<", 1<<20-500), 1)))
	peak(b, "500 orders at once of 4 KiB of empty lines", calling(500, "POST /orders", emptyLines(1350)))
	peak(b, "32 admin forms at once of 10,000 fields and 1 MiB", func(s memoryShop) []int {
		return s.postAtOnce(32, "/admin/products/mug", fields(9_999, 1<<20))
	})
	for _, size := range []int{16, 64} {
		peak(b, fmt.Sprintf("250 buyers' forms at once of 200 fields and %d KiB", size), func(s memoryShop) []int {
			return s.postAtOnce(250, "/withdrawal", fields(199, size<<10))
		})
	}
}

// stalling returns the work of opening twice as many connections as are kept, sending a text on each, and then asking for a page.
func stalling(text string) func(memoryShop) []int {
	return func(s memoryShop) []int {
		for range 4096 {
			conn := Must(new(net.Dialer).DialContext(s.b.Context(), "tcp", strings.TrimPrefix(s.URL, "http://")))
			s.b.Cleanup(func() { _ = conn.Close() })
			_, _ = io.WriteString(conn, text) // The shop may have refused it already.
		}
		time.Sleep(3 * time.Second)
		return []int{NewVisitor(s.URL).Open("/").Status}
	}
}

func headers(count, valueBytes int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "%x:%s\n", i, strings.Repeat("a", valueBytes))
	}
	return text.String()
}

// BenchmarkMemoryOfConnections stalls as many requests as the shop lets in.
func BenchmarkMemoryOfConnections(b *testing.B) {
	const get = "GET /robots.txt HTTP/1.1\r\nHost: shop\r\n"
	peak(b, "4,096 connections that send nothing", stalling(""))
	peak(b, "4,096 connections that stall after 6,000 tiny headers", stalling(get+headers(6000, 0)))
	peak(b, "4,096 connections that stall after 100 headers, 32 KiB in all", stalling(get+headers(100, 320)))
	peak(b, "4,096 connections that stall after 100 headers, 4 KiB in all", stalling(get+headers(100, 36)))
	peak(b, "4,096 connections that stall in one header of 32 KiB", stalling(get+"a: "+strings.Repeat("a", 32<<10)))
	post := "POST /cart/items HTTP/1.1\r\nHost: shop\r\nContent-Length: 60000\r\n" + headers(98, 320) + "\r\n" + strings.Repeat("a", 40_000)
	peak(b, "4,096 connections that stall in a form, after such headers", stalling(post))
}

// BenchmarkMemoryOfEverything does the worst of each kind at the same time.
func BenchmarkMemoryOfEverything(b *testing.B) {
	peak(b, "Stalled headers, a progressive JPEG, escaped orders and long forms together", func(s memoryShop) []int {
		statuses := stalling("GET / HTTP/1.1\r\n" + headers(100, 36))(s)
		work := []func(memoryShop) []int{
			uploading(1, GreyJPEG(Progressive, 4200, 3100, HalfColour)),
			calling(32, "POST /orders", OrderBody(strings.Repeat("<", 1<<20-500), 1)),
			func(s memoryShop) []int { return s.postAtOnce(32, "/admin/products/mug", fields(9_999, 1<<20)) },
		}
		return append(statuses, slices.Concat(AtOnce(len(work), func(i int) []int { return work[i](s) })...)...)
	})
}
