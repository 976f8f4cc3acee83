package review_test

import (
	"fmt"
	"log"

	"github.com/plinth-infra/plinth/synthtests/review"
)

func ExampleDocuments() {
	before := []byte(`{"resource": {"google_compute_disk": {"data": {"size": 100}}}}`)
	after := []byte(`{"resource": {"google_compute_disk": {"data": {"size": 50}}}}`)

	report, err := review.Documents("shop", before, after)
	if err != nil {
		log.Fatal(err)
	}
	if report.Destroys() {
		fmt.Print(report.Text())
	}
	// Output:
	// shop: 1 to replace; nothing is exposed.
	//
	// Data loss (1)
	//   google_compute_disk.data
	//       destroys the disk's data
	//
	// Replace (1)
	//   google_compute_disk.data
	//       size: 100 → 50 (forces replacement)
}
