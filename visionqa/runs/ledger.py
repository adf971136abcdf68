"""A run's spending on models: the model client's `Ledger`, in the database."""

from django.db import connection, transaction
from django.db.models import F, Sum

from visionqa.engine.llm import Call, ModelClient, Prompt
from visionqa.projects import model_choice
from visionqa.runs import budget, files
from visionqa.runs.models import ModelCall, Run
from visionqa.runs.work import Work


class RunLedger:
    def __init__(self, work: Work, subject: str = "") -> None:
        self.work = work
        self.subject = subject
        self.step = 0  # the task keeps this at its iteration or step, which calls are filed under
        self._recallable = set(work.job.calls.filter(error="").values_list("pk", flat=True))  # of earlier attempts

    def client(self, *, crawl: bool = False) -> ModelClient | None:
        """The configured model, spending from this ledger; None if there is none. Raises ModelUnusable."""
        settings = model_choice.settings_for(self.work.run.project, crawl=crawl)
        return ModelClient(settings, self, self.work.cancelled) if settings else None

    def recall(self, prompt: Prompt) -> str | None:
        """The text holds the measurements, so a page that has changed since is a new question."""
        same = {"step": self.step, "purpose": prompt.purpose, "prompt": prompt.text}
        if call := ModelCall.objects.filter(pk__in=self._recallable, **same).only("reply").first():
            self._recallable.remove(call.pk)
            return call.reply
        return None

    def reserve(self, model: str, usd: float, *, is_priced: bool = True) -> bool:
        """The amount is held on the job, so a worker that dies takes its reservation with it."""
        with self.work.saving():
            run = Run.objects.annotate(held=Sum("jobs__reserved_usd")).get(pk=self.work.run.pk)
            if budget.counted(run.calls.all()) + run.held + usd > run.budget_usd:
                return False
            budget.require_room(run.project_id, model, usd if is_priced else None)
            self.work.held.update(reserved_usd=F("reserved_usd") + usd)
            return True

    def record(self, call: Call) -> None:
        if not connection.is_usable():  # it may have dropped during the call, which has been paid for
            connection.close()
        run = self.work.run
        images = [{"name": files.save_image(run, each.data), "caption": each.caption} for each in call.prompt.pictures]
        with transaction.atomic():  # not `saving`: the call was paid for even if the job has been lost since
            row = Run.objects.filter(pk=run.pk)
            if call.cost_usd is None:
                row.update(has_unpriced_calls=True)
            else:
                row.update(spent_usd=F("spent_usd") + call.cost_usd)
            self.work.held.update(reserved_usd=F("reserved_usd") - call.reserved_usd)
            ModelCall.objects.create(
                run=run,
                job=self.work.job,
                subject=self.subject,
                step=self.step,
                purpose=call.prompt.purpose,
                model=call.model,
                instructions=call.prompt.instructions,
                prompt=call.prompt.text,
                images=images,
                reply=call.reply,
                error=call.error,
                input_tokens=call.input_tokens,
                output_tokens=call.output_tokens,
                seconds=call.seconds,
                cost_usd=call.cost_usd,
                reserved_usd=call.counted_usd,
            )
