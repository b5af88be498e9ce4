"""Invented memory in several languages, with the code and the English terms that real memory has."""

ENGLISH = (
    "We deploy the checkout service with `make deploy`, and only after the tests in ci/smoke.yml have passed. If the "
    "health check fails, roll back with Helm and tell the team in Slack, because the queue does not drain by itself."
)
PORTUGUESE = (
    "O deploy do checkout service é feito com `make deploy`, e só depois que os testes em ci/smoke.yml passaram. Se o "
    "health check falhar, faça o rollback com Helm e avise a equipe no Slack, porque a fila não esvazia sozinha."
)
FOREIGN = {
    "Portuguese": PORTUGUESE,
    "German": (
        "Der Checkout Service wird mit `make deploy` ausgerollt, und erst wenn die Tests in ci/smoke.yml laufen. Falls "
        "der Health Check scheitert, mit Helm ein Rollback machen und das Team in Slack informieren, weil die Queue "
        "sich nicht von selbst leert."
    ),
    "Indonesian": (
        "Deploy checkout service dilakukan dengan `make deploy`, dan hanya setelah tes di ci/smoke.yml lulus. Jika "
        "health check gagal, lakukan rollback dengan Helm dan beri tahu tim di Slack, karena antrean tidak kosong."
    ),
    "Ukrainian": (
        "Deploy для checkout service робимо через `make deploy`, і лише після тестів у ci/smoke.yml. Якщо health check "
        "падає, зроби rollback через Helm і повідом команду в Slack, бо queue сама не спорожніє."
    ),
    "Turkish": (
        "Checkout service `make deploy` ile ve ancak ci/smoke.yml testleri geçtikten sonra yayına alınır. Health check "
        "başarısız olursa Helm ile geri al ve ekibe Slack üzerinden haber ver, çünkü kuyruk kendiliğinden boşalmaz."
    ),
    "Chinese": (
        "用`make deploy`部署checkout service，必须先通过ci/smoke.yml里的测试。如果health check失败，用Helm回滚，"
        "并在Slack通知团队，因为queue不会自动清空。"
    ),
    "Japanese": (
        "checkout serviceは`make deploy`でデプロイする。ci/smoke.ymlのテストが通ってから行う。"
        "health checkが失敗したらHelmで戻し、Slackでチームに知らせる。"
    ),
}


def topics_of(*bodies):
    """Their names and descriptions are English, as is common."""
    header = "---\nname: note-{0}\ndescription: Deploy note {0}\ntype: project\n---\n"
    return {f"note-{number}.md": f"{header.format(number)}{body}\n" for number, body in enumerate(bodies)}
