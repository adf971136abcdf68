from experiments.api import checks, manage, review

router = manage.router  # nested, its empty path would gain a slash
router.add_router("", review.router)
router.add_router("", checks.router)
