//! Every method, with its parameters. The schema and the binding of arguments are both made from this table.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    View,
    Write,
    Payable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Method {
    pub name: &'static str,
    pub access: Access,
    /// `name:type` for each parameter, with `?` before one that may be left out.
    signature: &'static str,
    /// The schema's name for the type of the result.
    pub returns: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: &'static str,
    /// The schema's name for its type.
    pub kind: &'static str,
    pub optional: bool,
}

impl Method {
    pub fn named(name: &str) -> Option<&'static Self> {
        METHODS.iter().find(|method| method.name == name)
    }

    pub fn parameters(&self) -> impl Iterator<Item = Parameter> {
        self.signature.split_ascii_whitespace().map(|text| {
            let (name, kind) = normalize::text::head(text, ":");
            let optional = name.starts_with('?');
            Parameter { name: &name[usize::from(optional)..], kind, optional }
        })
    }
}

const fn view(name: &'static str, signature: &'static str, returns: &'static str) -> Method {
    Method { name, access: Access::View, signature, returns }
}

const fn write(name: &'static str, signature: &'static str) -> Method {
    Method { name, access: Access::Write, signature, returns: "any" }
}

const fn payable(name: &'static str, signature: &'static str) -> Method {
    Method { name, access: Access::Payable, signature, returns: "any" }
}

const SET_UP: &str = "jurors:array treasury:string";
const TASK: &str = "task_id:int";
const MILESTONE: &str = "task_id:int milestone_index:int";
const ANY_MILESTONE: &str = "task_id:int ?milestone_index:int";
const PROOF: &str = "task_id:int proof_url:string proof_text:string";
const MILESTONE_PROOF: &str = "task_id:int milestone_index:int proof_url:string proof_text:string";
const PROJECT_MILESTONE: &str = "project_id:int milestone_index:int";

pub const CONSTRUCTOR: Method = write("", SET_UP);

pub const METHODS: &[Method] = &[
    payable("open_case", "terms:dict ?reward:int"),
    payable(
        "create_task",
        "title:string description:string acceptance_criteria:string evidence_type:string deadline:int \
         assigned_worker:string",
    ),
    payable(
        "create_case",
        "title:string description:string acceptance_criteria:string source_type:string source_url:string \
         evidence_type:string deadline:int assigned_worker:string max_revisions:int ?required_stake_percent:int",
    ),
    payable(
        "create_milestone_case",
        "title:string description:string acceptance_criteria:string source_type:string source_url:string \
         evidence_type:string deadline:int assigned_worker:string max_revisions:int \
         milestone1_title:string milestone1_criteria:string milestone1_percent:int \
         milestone2_title:string milestone2_criteria:string milestone2_percent:int \
         milestone3_title:string milestone3_criteria:string milestone3_percent:int ?required_stake_percent:int",
    ),
    payable("create_project", "contractor:string milestone_allocations_json:string ?title:string"),
    payable("fund_task", TASK),
    write("leave_task", TASK),
    payable("claim_task", TASK),
    write("release_expired_claim", TASK),
    write("cancel_task", TASK),
    write("register_team", "task_id:int members:array splits:array"),
    payable("tip_worker", TASK),
    write("submit_proof", PROOF),
    write("resubmit_proof", PROOF),
    write("evaluate_task", TASK),
    write("finalize_task", TASK),
    write("submit_milestone_proof", MILESTONE_PROOF),
    write("resubmit_milestone_proof", MILESTONE_PROOF),
    write("evaluate_milestone", MILESTONE),
    write("finalize_milestone", MILESTONE),
    write("withdraw_submission", ANY_MILESTONE),
    write("escalate_submission", "task_id:int grounds:string ?milestone_index:int"),
    write("reset_submission", ANY_MILESTONE),
    write("refund_submission", ANY_MILESTONE),
    write("propose_settlement", "task_id:int payout_percent:any ?milestone_index:int"),
    payable("appeal_verdict", "task_id:int ?milestone_index:int ?grounds:string"),
    payable("flag_evaluation", "task_id:int reason:string ?milestone_index:int ?direction:string"),
    write("cast_jury_vote", "task_id:int decision:any ?milestone_index:int ?reason:string"),
    write(
        "submit_milestone_evidence",
        "project_id:int milestone_index:int description:string evidence_url:string",
    ),
    write("reset_stuck_milestone", PROJECT_MILESTONE),
    write("refund_stuck_milestone", PROJECT_MILESTONE),
    write("withdraw", ""),
    write("initialize", SET_UP),
    write("set_roster", "jurors:array"),
    write("set_treasury", "treasury:string"),
    write("transfer_ownership", "owner:string"),
    view("get_version", "", "string"),
    view("get_overview", "", "dict"),
    view("get_case", TASK, "dict"),
    view("get_summaries", "?before:int ?limit:int ?status:string ?account:string", "dict"),
    view("get_changes", "since:int ?limit:int", "dict"),
    view("get_account", "address:string", "dict"),
    view("get_credit", "address:string", "int"),
    view("get_scores", "address:string count:int", "array"),
    view("get_leaderboard", "", "array"),
    view("get_task_count", "", "int"),
    view("task_exists", TASK, "bool"),
    view("get_task", TASK, "dict"),
    view("get_milestone", MILESTONE, "dict"),
    view("get_escrow_summary", "", "dict"),
    view("get_reputation", "user:string", "dict"),
    view("get_task_manifest", TASK, "dict"),
    view("get_project_count", "", "int"),
    view("get_project", "project_id:int", "string"),
    view("get_recent_scores", "contractor:string count:int", "string"),
    view("get_score_count", "contractor:string", "int"),
];
