//! The fields of each record, listed once for storage and for the views.

/// Hands `$each` every record with its fields. Storage keeps them in this order, and the views use these names.
#[macro_export]
macro_rules! with_records {
    ($each:ident) => {
        $each! {
            Account {
                credit, open_claims, tasks_created, tasks_canceled, total_paid, total_refunded, tasks_completed,
                tasks_approved, tasks_partial, tasks_rejected, revisions_requested, claims_lapsed, total_earned,
                total_tips, score_count, judged_earned, payers, repositories, batch_count,
            }
            Author { id, login }
            Award { entry, percent, basis, is_by_line, signed_at, at }
            Batch { lines, events }
            Cancellation { at, date }
            Case {
                id, creator, created_at, updated_at, terms, revision, agreed_deadline, target, jurors, roster_revision,
                treasury, funders, milestones, holder, open_claims, claims_end, canceled, amended_by,
                proposed_team, last_settled, last_payees, workers, worked_in, seated, tips, entry_count,
                claim_count, batch_count,
            }
            Challenge { by, kind, direction, bond }
            Claim { worker, at, expires_at, stake, entries, excused, team, ended_at }
            Draw { at, round, jurors }
            Ending { reason, at }
            Entry {
                number, milestone, round, sender, url, at, worth, backing, is_pinned, pull, other_pulls, author,
                address, claimant, merge, closed_at, unreadable_at, revisions_used, judging, payout, window_from, weighed_at,
                accepted_by, proposals, hearing, earlier_hearings, ending, paid, payees, hold, verdict_count,
                statement_count,
            }
            EntryDate { at, entry }
            Event { kind, at, by, milestone, entry }
            Finding { criterion, met, file, note }
            Funder { address, amount, held, leaves_at }
            Hearing {
                opened_at, challenged_payout, fee, verdicts_before, first_statement, challenges, answered,
                payee_answers, votes_count_from, undrawn, draws, jurors, votes, outdated_votes, closed_at, ruling,
            }
            HeldPay { case, entry }
            Hold { pay, until, returns_to }
            Holder { worker, until }
            Judging { at, decision, score, met_before, met, leaves_criteria }
            Lead {
                front_runner, first_weighed_at, first_hearing, first_draw, yet_to_vote, unheard_payee,
                has_unheard_funder,
            }
            Leader { address, total_earned, tasks_completed, payers, repositories }
            Line { at, case, milestone, entry, kind, amount, from, to }
            Link { login, address, gist, contract, created_at, moved_at, held, hold_count, collected }
            Member { address, percent }
            Merge { at, recorded_at }
            Milestone {
                amount, fees, paid, refunded, round, met, attempts, latest, race, lead, restarted_at,
                voided_at, merges_due, last_window, award, proposals, waiting, score, settlement,
            }
            MilestoneTerms { title, criteria, share, evidence, due }
            PaidPull { pull, author, address, case, milestone, parts }
            Part { pull, base, head, text }
            PartlyPaid { milestone, pull, earned, has_met_some, was_unmerged }
            Payout { percent, basis, at }
            Pin { pull, issue, page, parts }
            PinnedIssue { title, body }
            PinnedPull {
                repository_id, repository, number, base, head, title, description, author, is_by_bot, worker,
                is_empty, branch, default_branch, is_closed, merged_at, is_own_merge,
            }
            Place { purse, owner }
            Proposal { by, payout, held }
            PullId { repository_id, number }
            Race { live, live_numbers, merged, unjudged, unjudged_merges, revising, paying, paying_merges, hearings }
            Rank { entry, percent, is_unread, merged_at, entered_at, window_from, payee, waits_for_funders }
            Reading { lens, score, reason }
            Registry {
                owner, treasury, roster, roster_revision, predecessor, successor, case_count, batch_count,
                total_escrowed, total_paid, active_escrow, deposits, held, credits,
            }
            Score { contract, case, score, payer, amount, at }
            Settlement { at, percent, basis, entry }
            Share { address, amount }
            Statement { kind, by, at, vote, text }
            Target { repository_id, branch }
            Terms {
                title, description, criteria, source, source_url, repository, repository_id, branch, evidence, grading,
                milestones, deadline, assignee, max_revisions, stake_percent, claim_length, dispute_window,
                named_jurors, must_be_merged, checks_must_pass, prove_authorship, reopen_on_rejection,
                track_record_bonus, source_text, checks, any_repository,
            }
            Verdict {
                decision, score, payout, confidence, reason_code, reason, required_revision, missing_requirements,
                findings, readings, bonus, digest,
            }
            Vote { juror, payout }
            Waiting { entry, payee, until }
            Work { text, pin }
        }
    };
}

/// Hands `$each` every enum in a record. Storage keeps a variant's position, so a new one goes last.
#[macro_export]
macro_rules! with_names {
    ($each:ident) => {
        $each! {
            Basis, ChallengeKind, Confidence, Decision, Direction, EndReason, EventKind, EvidenceKind, Grading,
            Lens, Met, Purpose, Purse, ReasonCode, SourceKind, StatementKind
        }
    };
}
