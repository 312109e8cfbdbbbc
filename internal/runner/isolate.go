package runner

import (
	"context"
	"slices"
)

// fewSuspects is the number up to which running each alone takes no more attempts than halving them.
const fewSuspects = 3

// stager makes the attempts of a run. An error from either method means that no attempt could succeed.
type stager interface {
	// stageMerged tries some requirements' slice of the design.
	stageMerged(ctx context.Context, names []string) (setback, error)
	// stageAlone tries a requirement's own flow, and blames the requirement if that fails.
	stageAlone(ctx context.Context, name string) error
}

// setback is what a merged attempt left undone.
type setback struct {
	// unfinished are the requirements that were not staged.
	unfinished []string
	// fed has, for each failed step that is known, the requirements that it feeds.
	fed [][]string
}

// isolate stages all the requirements that can be staged. A shared operation may fail on rows or columns that only
// some of its consumers need, so a merged attempt casts suspicion, and only a requirement's own flow convicts it.
func isolate(ctx context.Context, s stager, names []string) error {
	result, err := s.stageMerged(ctx, names)
	if err != nil {
		return err
	}
	suspects, bystanders := result.divide()
	for _, group := range suspects {
		if err := bisect(ctx, s, group); err != nil {
			return err
		}
	}
	if len(bystanders) <= 1 {
		return eachAlone(ctx, s, bystanders)
	}
	return isolate(ctx, s, bystanders)
}

func bisect(ctx context.Context, s stager, suspects []string) error {
	if len(suspects) <= fewSuspects {
		return eachAlone(ctx, s, suspects)
	}
	half := len(suspects) / 2
	if err := isolate(ctx, s, suspects[:half]); err != nil {
		return err
	}
	return isolate(ctx, s, suspects[half:])
}

func eachAlone(ctx context.Context, s stager, names []string) error {
	for _, name := range names {
		if err := s.stageAlone(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

// divide puts each unfinished requirement under the first failed step that feeds it, or among the bystanders.
// If no step explains the failure, all are suspects.
func (s setback) divide() (suspects [][]string, bystanders []string) {
	bystanders = slices.Clone(s.unfinished)
	for _, fed := range s.fed {
		group := slices.DeleteFunc(slices.Clone(bystanders), func(name string) bool { return !slices.Contains(fed, name) })
		if len(group) > 0 {
			suspects = append(suspects, group)
			bystanders = slices.DeleteFunc(bystanders, func(name string) bool { return slices.Contains(group, name) })
		}
	}
	if len(suspects) == 0 {
		return [][]string{bystanders}, nil
	}
	return suspects, bystanders
}
