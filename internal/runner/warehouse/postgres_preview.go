package warehouse

import (
	"context"
	"fmt"
)

func (p *postgres) Preview(ctx context.Context, run Run, staged Staged) (string, error) {
	if !staged.Mode.Accumulates() {
		return p.staging[staged.Table], nil
	}
	found, err := p.claim(ctx, staged.Target)
	if err != nil {
		return "", err
	}
	l, err := p.survey(ctx, run, staged, found)
	if err != nil {
		return "", err
	}
	rows := l.held()
	if l.retried == nil {
		rows = l.method().outcome()
	}
	if err := p.dropPreview(ctx, staged.Table); err != nil {
		return "", err
	}
	name := p.stagingPrefix() + stagingName()
	if err := p.exec(ctx, "create view "+p.qualify(name)+" ("+positions(len(l.wanted))+") as "+rows); err != nil {
		return "", fmt.Errorf("create a view for the table's readers: %w", err)
	}
	p.previews[staged.Table] = name
	return name, nil
}

func (p *postgres) dropPreview(ctx context.Context, table string) error {
	name, ok := p.previews[table]
	if !ok {
		return nil
	}
	delete(p.previews, table)
	return p.exec(ctx, "drop view "+p.qualify(name))
}
