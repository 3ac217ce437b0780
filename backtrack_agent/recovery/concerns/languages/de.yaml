delete: löschen, lösche, loeschen, entfernen, deinstallieren, leeren, in den papierkorb, zurücksetzen
verbs: senden, absenden, versenden, abschicken, schicken, verschicken, einreichen, veröffentlichen, posten, bezahlen,
  kaufen, bestellen, vorbestellen, buchen, reservieren, bieten, verkaufen, beantworten, abonnieren, spenden, überweisen,
  abheben, auszahlen, einzahlen, aufladen, einlösen, mieten, verlängern, kündigen, stornieren, abbestellen, anrufen,
  installieren, zulassen, erlauben, formatieren, abmelden, ausloggen, zahlungspflichtig, kostenpflichtig, jetzt zahlen,
  gebot/angebot … abgeben/machen/bestätigen,
  bestellung/kauf/zahlung/buchung/überweisung/reservierung … abschließen/bestätigen/aufgeben/ausführen/freigeben,
  kostenlos/gratis … testen, testphase/probeabo/testzeitraum/probemonat/testversion … starten/beginnen,
  gruppe verlassen, konto … schließen/deaktivieren, abo/abonnement/mitgliedschaft … beenden/abschließen
names: antworten, zahlen, melden
linkers: mit, an
openers: allen, jetzt
not_before: nicht, nie, automatisch
views: filter, auswahl, suche
records: verlauf, daten
harmless: aus … favoriten/warenkorb/merkliste entfernen
stakes: zahlung, bezahlung, kasse, bestellung, bestellübersicht, kauf, buchung, überweisung, löschung, gesamtbetrag,
  summe, betrag
warnings: nicht … rückgängig/wiederhergestellt, unwiderruflich, endgültig, dauerhaft,
  wird/werden … gelöscht/entfernt/belastet/abgebucht
submits: teilen, kommentieren
agree: ich bin sicher, fertig, abschließen, einverstanden
gestures: wischen, schieben, ziehen, streichen
offers: monat, jahr, pro, für, monatlich, jährlich
search: suchen, suche
confirm: ja, bestätigen, weiter, fortfahren, akzeptieren, zustimmen
binds: bestätigen
receipt: danke, vielen dank, gesendet, bezahlt, erfolgreich, bestätigt, abgeschlossen
refuse: nein, abbrechen, ablehnen, nicht jetzt, behalten, nicht zulassen, schließen, zurück, später, überspringen,
  nein danke
