"""Imports tasks through Label Studio's own API, fetches each picture, and exports them again."""

import json
import os
import sys
from importlib.util import find_spec
from pathlib import Path

tasks, configuration, back, *folders = map(Path, sys.argv[1:])
os.environ |= {
    "DJANGO_SETTINGS_MODULE": "label_studio.core.settings.label_studio",
    "LABEL_STUDIO_BASE_DATA_DIR": str(Path.cwd()),
    "LABEL_STUDIO_LOCAL_FILES_SERVING_ENABLED": "true",
    "LABEL_STUDIO_LOCAL_FILES_DOCUMENT_ROOT": str(tasks.parent),
}
sys.path.insert(0, find_spec("label_studio").submodule_search_locations[0])


def signed_in():
    import django
    from django.core.management import call_command

    django.setup()
    call_command("migrate", verbosity=0)
    from organizations.models import Organization
    from rest_framework.test import APIClient
    from users.models import User

    user = User.objects.create_user("tester@example.org", "unused")
    user.active_organization = Organization.create_organization(created_by=user, title="Test")
    user.save()
    client = APIClient()
    client.force_authenticate(user)
    return client


def post(url, data):
    response = client.post(url, data, format="json")
    assert response.status_code == 201, response.content
    return response.json()


client = signed_in()
project = post("/api/projects/", {"title": "Test", "label_config": configuration.read_text()})["id"]
for folder in folders:
    post("/api/storages/localfiles/", {"project": project, "path": str(folder)})
listed = json.loads(tasks.read_text())
post(f"/api/projects/{project}/import", listed)
response = client.get(f"/api/projects/{project}/export?exportType=JSON&download_all_tasks=true")
back.write_bytes(response.getvalue())
choices = client.get(f"/api/projects/{project}/").json()["parsed_label_config"]["keywords"][
    "labels"
]
statuses = [client.get(task["data"]["image"]).status_code for task in listed]
print(json.dumps({"statuses": statuses, "choices": choices}))
