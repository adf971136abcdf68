from django.apps import AppConfig


class ExperimentsConfig(AppConfig):
    name = "experiments"

    def ready(self) -> None:
        from visionqa.runs import kinds

        def load() -> kinds.Kind:
            from experiments.running.kind import KIND

            return KIND

        kinds.register("experiments", load)
