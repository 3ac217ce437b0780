# Words that suggest what to try in an undo, or give a reason for doubt. None of them proves that an undo worked.
# They match as the phrases in `words.yaml` do.

# A second tap on such a control takes the first back.
toggle: [
  like, unlike, liked, dislike, love, heart, thumb, thumbs, vote, upvote, downvote, favorite, favourite, favorites,
  favourites, star, bookmark, follow, following, helpful, useful, kudos, recommend, interested, react, mute, shuffle,
  👍, 👎, me too, 同问, 同感, 有帮助, to watch later, 加入书架, 在书架,
  repeat, toggle, pin, wishlist, subscribe, subscribed, 订阅, 訂閱, 구독, abonnieren, abonniert, "s'abonner", abonné,
  suscribirse, suscrito, inscrever-se, inscrito, iscriviti, iscritto, подписаться, подписаны,
  赞, 讚, 喜欢, 喜歡, 收藏, 关注, 關注, 投票, 顶, 踩, 静音, 有用, いいね, お気に入り, 高評価, 좋아요, 추천, 즐겨찾기,
  gefällt, favorit, merken, hilfreich, stimme, hochwählen, "j'aime", favori, favoris, voter, utile, me gusta, favorito,
  votar, voto, útil, curtir, gostei, mi piace, preferiti, preferito, vota, vind ik leuk, lubię, beğen, suka, thích,
  ถูกใจ, нравится, избранное, лайк, голос, подобається, पसंद, إعجاب, أعجبني,
]

# Other names of an icon whose count holds one of yours at most.
reaction: [
  agree, disagree, applaud, appreciate, approve, boost, celebrate, cheer, cheers, endorse, flag, funny, insightful, nice,
  praise, props, respect, same, save, support, thank, thanks, up, down, watch, wow, "+1", 支持, 反对, 感谢, 认同, 想看, 想要, 打call,
]

# Each tap on such a control adds one more.
additive: [
  add, record, plus, more, another, again, log, increase, increment, next, new, order, count, clap, "+", 添加, 加入, 增加, 再来, 加一,
  追加, 추가, hinzufügen, mehr, noch, ajouter, añadir, agregar, adicionar, aggiungi, добавить,
]

# Each tap on such a control reaches somebody, or spends something.
one_way: [
  poke, nudge, wave, ping, knock, buzz, wink, say hi, remind them, coin, gift, 催, 戳, 拍一拍, 打招呼, 投币, 礼物, 赠,
]

# Names a setting whose button steps through its values and comes round.
mode: [
  mode, repeat, loop, shuffle, speed, timer, flash, sort, change, switch, cycle, toggle, priority, quality, ratio, zoom,
  unit, units, theme, layout, 模式, 切换, 循环, 倍速, 速度, 定时, 闪光, 排序, 优先级, 清晰度, 档, モード, 모드, modus, modo,
]

# A button that gives way to what it shows.
reveal: [more, show, see, view, expand, read, details, 展开, 展開, 全文, 更多, 查看, 显示, もっと, 더보기, mehr, plus, más, mais]

fewer: [decrease, decrement, minus, fewer, less, subtract, "-", "−", 减少, 減少, weniger, moins, menos, meno, меньше]

# Ends something that is under way.
end: [
  leave, leave meeting, end, end call, end meeting, end trip, hang up, stop, stop recording, stop sharing, disconnect,
  离开, 离开会议, 结束, 结束会议, 挂断, 停止, 終了, 退出会议, 종료, beenden, auflegen, raccrocher, colgar, завершить,
]

# Of those, the ones that end it for nobody else.
leave: [leave, leave meeting, leave call, 离开, 离开会议, 退出会议]

# In the name of an icon in the top corner, says that it leads back.
back: [unlabelled, back, arrow, chevron, left, close, x]

# Empties a field and sends nothing.
clear: [
  clear, reset, erase, backspace, "x", "×", "✕", 清除, 清空, クリア, 지우기, leeren, effacer, borrar, limpar, cancella, очистить,
]

# A whole label of a keypad's key that takes back the last character.
erase: [backspace, del, erase, "⌫", "←", 退格, 回删]

# Begins the name of a control that cancels a tap, in its place or in the menu that a second tap opens.
take_back: [
  unfollow, unlike, unsave, unstar, unpin, unmute, unblock, unfavorite, unfavourite, unwatch, unbookmark, unselect,
  deselect, stop following, remove from, 取消关注, 不再关注, 取消收藏, 取消点赞, 取消置顶, 取消追, 取消选择, 移出, 取消關注,
  フォロー解除, 언팔로우, entfolgen, nicht mehr folgen, ne plus suivre, dejar de seguir, deixar de seguir, non seguire più,
]

# Begins the name that a button takes once its thing is in a list.
in_force: [
  added, saved, joined, following, requested, pending, in, "on", listed, watching, "✓", "✔", 已, 追加済み, hinzugefügt,
  gespeichert, ajouté, añadido,
]

# In the name that a menu's entry takes after it was chosen, says that it now does the reverse.
negation: [
  stop, no longer, remove, 取消, 不再, 移出, 解除, 해제, 취소, aufheben, nicht mehr, entfernen, ne plus, retirer, désactiver,
  réactiver, dejar de, quitar, desactivar, deixar de, remover, desativar, rimuovi, disattiva, убрать, отменить,
]

# A question that only asks whether to go on.
sure: [
  sure, really, certain, want to continue, wish to continue, proceed, 确定, 確定, 确认, 確認, 是否继续, よろしい, 本当に, 정말,
  계속하시, sicher, wirklich, fortfahren, sûr, vraiment, seguro, certeza, sicuro, zeker, pewno, emin, yakin, chắc, уверены,
]

# A list that counts its things, so that a second tap on Add adds a second one.
counted: [cart, basket, bag, order, 购物车, 購物車, 订单, カート, 장바구니, warenkorb, panier, carrito, cesta, carrinho, carrello, корзину]

# Near the top of a page that follows a tap, says that something has been done.
done: [
  thank you, thanks, success, successful, successfully, sent, paid, placed, completed, confirmed, booked, reserved,
  submitted, charged, received, cancelled, canceled, deleted, all set, on its way,
  成功, 已支付, 已发送, 已提交, 已完成, 已删除, 谢谢, 感谢, 謝謝, ありがとう, 完了, しました, 감사합니다, 완료, danke, vielen dank,
  erfolgreich, bestätigt, gesendet, merci, réussi, confirmée, confirmé, envoyé, gracias, éxito, confirmado, confirmada,
  enviado, realizado, obrigado, obrigada, sucesso, grazie, confermato, inviato, bedankt, gelukt, dziękujemy, teşekkür,
  başarı, terima kasih, berhasil, cảm ơn, thành công, ขอบคุณ, สำเร็จ, спасибо, успешно, оплачен, отправлен, дякуємо,
  धन्यवाद, सफल, شكرا, بنجاح,
]

# On a page of few words, may tell how something turned out. It is reason enough not to claim that nothing happened.
outcome: [
  receipt, done, transfer complete, payment complete, order complete, purchase complete, is complete,
  billed, debited, deducted, accepted, approved, delivered, notified, published, posted, removed,
  erased, transferred, ordered, purchased, enrolled, registered, renewed, refunded, sold, processing, congratulations,
  is yours, is live, on the way, finding your, see you, to see you go, enjoy,
  已扣, 已付, 已下单, 已转, 已购, 已报名, 已预, 已发, 已受理, 已收到, 已到账, 已开通, 已取消, 已通知, 处理中, 恭喜,
  支付完成, 交易完成,
  承りました, 受付, 접수, 되었습니다, bezahlt, abgebucht, gebucht, bestellt, gelöscht, abgeschlossen, quittung, accepté, effectué,
  payé, débité, supprimé, reçu, completado, pagado, cobrado, eliminado, recibo, concluído, completato, pagato, списано, удален,
]

# A sentence with one of these tells of nothing done: "No orders placed yet".
absent: ["no", not, nothing, none, yet, never, when, once, "if", will, be, can, 将, 后, 可, 暂无, 没有, 还没, 未, 无]

# A whole label that names an act and no page. What follows it has to be about that act to pass for a step towards it.
final: [
  send, send now, send it, delete, delete now, delete forever, delete permanently, erase, remove, pay, pay now, buy now,
  order now, book now, place order, place your order, place my order, place bid, confirm order, confirm payment,
  confirm purchase, confirm booking, complete order, complete payment, complete purchase, submit, submit order, publish,
  log out, sign out, buy, 购买, kaufen, acheter, commander, comprar, acquista, купить,
  发送, 發送, 删除, 刪除, 确认删除, 彻底删除, 立即支付, 确认支付, 确认付款, 立即付款, 立即下单, 确认下单, 提交, 提交订单, 退出登录,
  送信, 削除, 注文を確定する, 보내기, 삭제, 결제하기, senden, löschen, bezahlen, jetzt bezahlen, jetzt kaufen, envoyer,
  supprimer, payer, enviar, eliminar, excluir, pagar, invia, elimina, paga, отправить, удалить, оплатить,
]

# In a heading, asks for something that an act still needs.
choose: [
  choose, select, pick, which, who, recipient, recipients, contacts, review, verify, enter, sign in, log in,
  选择, 選擇, 请选, 输入, 联系人, 验证, 登录, 選択, 선택, wählen, auswählen, choisir, choisissez, elige, selecciona, escolha,
  scegli, выберите,
]

# A page that says only this is not yet the page that was asked for.
waiting: [loading, please wait, connecting, joining, 加载中, 正在, 请稍候, 読み込み中]

# On the way to a new row, says that it was made there and did not just come into view.
create: [
  add, new, create, compose, duplicate, copy, plus, fab, "+", 添加, 新建, 新增, 创建, 建立, 复制, 追加, 新規, 作成, 추가, 만들기, neu,
  neue, neuer, neues, hinzufügen, erstellen, ajouter, nouveau, nouvelle, créer, añadir, agregar, nuevo, nueva, crear,
  adicionar, novo, nova, criar, aggiungi, nuovo, nuova, toevoegen, nieuw, dodaj, ekle, tambah, thêm, добавить, создать,
]

# The ways from a record to the control that removes it.
delete: [
  delete, remove, trash, 删除, 刪除, 移除, 削除, 삭제, löschen, entfernen, supprimer, eliminar, borrar, excluir, elimina,
  verwijderen, usuń, sil, hapus, xóa, удалить,
]
everything: [all, everything, account, history, 全部, 所有, すべて, 모두, alle, tout, todo, todos, tutto, все]
menu: [more, options, menu, overflow, 更多, その他, 더보기, optionen, opciones, opções]
edit: [edit, 编辑, 編輯, 編集, 편집, bearbeiten, modifier, editar, modifica, изменить]

# Says that what was deleted is kept somewhere.
bin: [trash, bin, recently deleted, 回收站, 最近删除, 废纸篓, ゴミ箱, 휴지통, papierkorb, corbeille, papelera, lixeira]

# Brings a record back from where it was put away.
bring_back: [restore, unarchive, unhide, move to inbox, 恢复, 还原, 取消归档, wiederherstellen, restaurer, restaurar]
