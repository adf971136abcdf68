from django.apps import AppConfig


class CrawlsConfig(AppConfig):
    name = "crawls"

    def ready(self) -> None:
        from visionqa.runs import kinds

        def load() -> kinds.Kind:
            from crawls.kind import KIND

            return KIND

        kinds.register("crawls", load)
