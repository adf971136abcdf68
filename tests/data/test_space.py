from visionqa.runs import files, space


def test_the_status_page_shows_the_space_used(signed_in):
    assert space.used().screenshots == 0
    files.write_image(b"a" * 3072)
    page = signed_in.get("/status/").text
    assert "3.0\xa0KB" in page
    assert "kept for good" in page
    assert space.used().database > 100_000


def test_a_bucket_is_measured_within_its_prefix(db, s3, settings):
    settings.STORAGES = settings.STORAGES | {
        "default": {"BACKEND": "visionqa.runs.bucket.Bucket", "OPTIONS": s3.options}
    }
    s3.bucket.put_object(Key="qa-other/file", Body=b"b" * 10)
    files.write_image(b"a" * 3072)
    assert (space.used().screenshots, space.used().free) == (3072, None)
