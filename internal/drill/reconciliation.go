package drill

import (
	"context"
	"errors"
	"fmt"

	"semel/internal/practice"
	"semel/orders/integration"
	"semel/orders/wire"
)

// reconciliation has the ERP drop an order. A comparison must find that first, or its closing agreement would prove nothing.
func (t trial) reconciliation(ctx context.Context) error {
	if err := t.erp.Load().Switch(ctx, practice.KeepNothing, true); err != nil {
		return err
	}
	dropped := t.order(ctx)
	if err := errors.Join(t.awaitDeliveries(ctx), t.erp.Load().Switch(ctx, practice.KeepNothing, false)); err != nil {
		return err
	}
	run, err := t.reconcile(ctx)
	if err != nil {
		return err
	}
	var resent int64
	for _, finding := range run.Findings {
		if finding.Kind == string(integration.FoundMissing) && finding.OrderID == dropped.ID {
			if _, err := callAPI[wire.Finding](ctx, t.harness, "POST /findings/"+finding.ID+"/resend", "{}"); err != nil {
				return err
			}
			resent++
		}
	}
	t.exactly(Fault, "dropped orders found missing, and resent", 1, resent)
	if err := t.consequences(ctx, 1, []answer{dropped}); err != nil {
		return err
	}
	t.loggedRuns(1)
	if run, err = t.reconcile(ctx); err != nil {
		return err
	}
	t.exactly(ERP, "documents of the whole drill, one per order", t.count(ctx, `select count(*) from orders`), run.Documents)
	t.exactly(Answers, "differences in the closing comparison", 0, run.Differences)
	return nil
}

func (t trial) reconcile(ctx context.Context) (wire.Reconciliation, error) {
	run, err := callAPI[wire.Reconciliation](ctx, t.harness, "POST /destinations/"+t.destinationID+"/reconciliations", "{}")
	if err != nil {
		return run, err
	}
	waitErr := await(ctx, "the comparison has ended", func() bool {
		run, err = callAPI[wire.Reconciliation](ctx, t.harness, "GET /reconciliations/"+run.ID, "")
		return err != nil || run.State != string(integration.RunRunning)
	})
	if run.Error != nil {
		err = fmt.Errorf("the comparison failed: %s", *run.Error)
	}
	return run, errors.Join(waitErr, err)
}
