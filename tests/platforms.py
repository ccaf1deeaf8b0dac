"""Stand-ins for Canvas and Moodle: their exports, their names for files, and their imports."""

import csv
import io


class Platform:
    """`senders` are the IDs typed in the notebooks. Each stands for one student, or a group."""

    def __init__(self, senders):
        self.senders = list(senders)
        self.members = {sender: [number] for number, sender in enumerate(senders, 1)}
        self.grades, self.comments = {}, {}

    def export(self):
        csv.writer(text := io.StringIO()).writerows(self.lines())
        return text.getvalue()


class Canvas(Platform):
    def lines(self):
        yield "Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Minimax (9)"
        yield "    Points Possible", "", "", "", "", "20.00"
        for sender, [number] in self.members.items():
            yield f"Student {number}", number, sender, "", "A", self.grades.get(number, "")

    def file(self, sender, serial):
        return f"student_{self.members[sender][0]}_{900 + serial}_hw.ipynb"

    def take(self, rows):
        """Every cell is posted, so a blank one erases a grade."""
        self.grades |= {int(row["ID"]): row["Minimax (9)"] for row in rows if row["ID"]}


class Moodle(Platform):
    group_column = False

    def lines(self):
        group = ["Group"] * self.group_column
        dates = "Last modified (submission)", "Last modified (grade)"
        start = "Identifier", "Full name", "ID number", "Status", *group
        yield *start, "Grade", "Maximum grade", "Grade can be changed", *dates, "Feedback comments"
        for sender, numbers in self.members.items():
            for number in numbers:
                group = [self.name(sender)] * self.group_column
                id = sender if number == numbers[0] else f"partner {number}"
                start = f"Participant {number}", f"Student {number}", id, "Submitted", *group
                grade, comment = self.grades.get(number, ""), self.comments.get(number, "")
                yield *start, grade, "20.00", "Yes", "Monday, 2 March 2026, 9:00 AM", "-", comment

    def name(self, sender):
        return f"Student {self.members[sender][0]}"

    def file(self, sender, serial):
        number = self.senders.index(sender) + 1
        return f"{self.name(sender)}_{number}_assignsubmission_file/hw.ipynb"

    def take(self, rows):
        """As when "Allow updating records" is ticked."""
        for row in rows:
            number = int(row["Identifier"].split()[1])
            self.grades[number] = row["Grade"] or self.grades.get(number, "")
            if "Feedback comments" in row:
                self.comments[number] = row["Feedback comments"]


class MoodleGroups(Moodle):
    """Each group's number is also the number of a student in another group."""

    group_column = True

    def __init__(self, senders):
        super().__init__(senders)
        for place, sender in enumerate(reversed(self.senders), 1):
            self.members[sender] = [place, place + len(senders)]

    def name(self, sender):
        return f"Team {'ABCDEFG'[self.senders.index(sender)]}"
