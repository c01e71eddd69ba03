"""The operators for ssh and email, on the hooks of Airflow's providers."""

from __future__ import annotations

import mimetypes
import shlex
from collections.abc import Sequence
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr
from typing import Any

from airconditioner.runtime import compat
from airconditioner.runtime.oozie.action import Action, ClusterAction, captured, missing_provider
from airconditioner.runtime.oozie.outcomes import ActionError


class Ssh(Action):
    """`host` is [user@]host. `command` is code for the remote shell; each of the `arguments` arrives whole."""

    template_fields: Sequence[str] = ("host", "command", "arguments")

    def __init__(
        self,
        *,
        host: str,
        command: str,
        arguments: list[str] | None = None,
        capture_output: bool = False,
        ssh_conn_id: str = "ssh_default",
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.host = host
        self.command = command
        self.arguments = arguments
        self.capture_output = capture_output
        self.ssh_conn_id = ssh_conn_id

    def act(self, context: Any) -> dict[str, str] | None:
        try:
            hook_class = compat.load("airflow.providers.ssh.hooks.ssh.SSHHook")
        except ImportError:
            raise missing_provider("ssh") from None
        user, _, host = self.host.rpartition("@")
        is_optional = self.ssh_conn_id == "ssh_default" and not compat.connection_or_none(self.ssh_conn_id)
        hook = hook_class(None if is_optional else self.ssh_conn_id, remote_host=host, username=user or None)
        command = " ".join([self.command, *map(shlex.quote, self.arguments or ())])
        with hook.get_conn() as client:
            status, output, errors = hook.exec_ssh_client_command(client, command, False, None, timeout=None)
        if status:
            complaint = errors.decode(errors="replace").strip()[-500:]
            raise ActionError(f"the command on {host} ended with exit code [{status}]: {complaint}", str(status))
        return captured(output.decode(errors="replace")) if self.capture_output else None


class Email(ClusterAction):
    """Addresses and `attachments` are separated by commas."""

    template_fields: Sequence[str] = ("to", "cc", "bcc", "subject", "body", "content_type", "attachments", "name_node")
    statuses = Action.statuses

    def __init__(
        self,
        *,
        to: str,
        subject: str,
        body: str,
        cc: str = "",
        bcc: str = "",
        content_type: str = "text/plain",
        attachments: str = "",
        smtp_conn_id: str = "smtp_default",
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.to = to
        self.subject = subject
        self.body = body
        self.cc = cc
        self.bcc = bcc
        self.content_type = content_type
        self.attachments = attachments
        self.smtp_conn_id = smtp_conn_id

    def set_up(self) -> None:
        """It has no use for the application's lib folder."""

    def work(self) -> None:
        try:
            hook = compat.load("airflow.providers.smtp.hooks.smtp.SmtpHook")(self.smtp_conn_id)
        except ImportError:
            raise missing_provider("smtp") from None
        if not self.to.strip():
            raise ActionError("the email has no recipient", "EM001")
        message = self._message()
        with hook:
            message["From"] = hook.from_email or compat.load("airflow.configuration.conf").get("smtp", "smtp_mail_from")
            message["Message-ID"] = make_msgid(domain=parseaddr(message["From"])[1].rpartition("@")[2])
            # The hook's own sending knows no plain text.
            refused = (getattr(hook, "smtp_client", None) or hook._smtp_client).send_message(message)
        if refused:  # smtplib raises only if all are.
            named = (f"{to} ({code} {why.decode(errors='replace')})" for to, (code, why) in refused.items())
            raise ActionError(f"the mail server refused {', '.join(named)}; the others got the email", "EM007")

    def _message(self) -> EmailMessage:
        message = EmailMessage()
        headers = {
            "To": self.to,
            "Cc": self.cc,
            "Bcc": self.bcc,
            "Subject": self.subject,
            "Date": formatdate(localtime=True),
        }
        for name, value in headers.items():
            if value.strip():
                message[name] = " ".join(line.strip() for line in value.strip().splitlines())
        message.set_content(self.body, subtype=self.content_type.partition(";")[0].partition("/")[2].strip() or "plain")
        for path in (self.place.fetch(part.strip()) for part in self.attachments.split(",") if part.strip()):
            kind, _, subtype = (mimetypes.guess_type(path)[0] or "application/octet-stream").partition("/")
            message.add_attachment(path.read_bytes(), maintype=kind, subtype=subtype, filename=path.name)
        return message
